"""Model-written sentences about two kinds of crane, and their model-made labels."""

BIRD = [
    "The crane flew south over the marsh with its flock.",
    "A crane nests in wetlands and lays two eggs.",
    "Cranes are tall birds with long legs and grey feathers.",
    "The whooping crane is an endangered species of bird.",
    "We watched a crane catch a frog in the shallow marsh.",
    "Sandhill cranes migrate in large flocks every autumn.",
    "The crane spread its wings and flew from the nest.",
    "Herons, storks and cranes wade in the lake for fish.",
    "A young crane follows its parents on its first migration.",
    "The crane preened its feathers with its long beak.",
    "Birds such as the crane breed on the northern tundra.",
    "Two cranes danced and called in the breeding season.",
]
MACHINE = [
    "The crane lifted steel beams to the tenth floor.",
    "A tower crane stands over the construction site.",
    "The operator swung the crane and lowered the load.",
    "Cranes unload containers from ships at the port.",
    "They hired a mobile crane to lift the boiler.",
    "The crane can hoist forty tons of concrete.",
    "A cable on the crane snapped and the load fell.",
    "Workers assembled the crane beside the steel frame.",
    "The hydraulic crane is mounted on a truck.",
    "The dock has three gantry cranes for heavy cargo.",
    "High winds stopped the crane at the building site.",
    "Engineers inspected the boom and hook of the crane.",
]
TEXTS = BIRD + MACHINE
ROWS = [
    {"text": text, "word": "crane", "sense": "bird" if text in BIRD else "machine"}
    for text in TEXTS
]
FRESH = ["The crane flew to its nest in the marsh.", "The crane lifted a load of steel."]
SEEDS = {"crane": {"bird": {"examples": [BIRD[0]]}, "machine": {"examples": [MACHINE[0]]}}}


def labels(tagger, texts=FRESH):
    return [choice.sense.id for choices in tagger.tag_many(texts) for choice in choices]
