// Calls to the server. A refusal becomes an Error whose message is its cause.

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The server does not answer. Is whichsense serve still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

export const send = (path, body) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const post = async (path, body) => (await send(path, body)).json();

export const get = async (path, query = {}) =>
  (await call(`${path}?${new URLSearchParams(query)}`)).json();
