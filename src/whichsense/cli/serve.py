"""``serve``: the web page and the HTTP API."""

import socket
from ipaddress import ip_address
from typing import Annotated

import typer

from whichsense.cli import options
from whichsense.errors import InputError


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 admits other machines.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that clients reach it by, as through a proxy."),
    ] = None,
    max_body: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="Refuse requests that are longer.")
    ] = 2_000_000,
    threads: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many batches to tag at once.")
    ] = 2,
    method: options.Method = None,
    senses: options.Senses = None,
    model: options.Model = None,
    with_wordnet: options.WithWordnet = False,
    lexicon: options.Lexicon = None,
) -> None:
    """Serve the web page and the HTTP API."""
    from whichsense.server import create_app, run

    tagger = options.tagger(
        method, senses=senses, model=model, with_wordnet=with_wordnet, lexicon=lexicon
    )
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {name}:{port}: {error.strerror}. Try another --port or --host."
        ) from None
    with listener:
        address, port = listener.getsockname()[:2]
        # On loopback, any other name is a web site that has pointed its own at this machine.
        named = allow_host or ip_address(address).is_loopback
        hosts = [name, "localhost", "127.0.0.1", *(allow_host or ())] if named else ["*"]
        app = create_app(tagger, max_body=max_body, threads=threads, hosts=hosts)
        typer.echo(f"Serving http://{name}:{port}/ (Ctrl+C stops it)")
        run(app, listener)
