// Texts to start from. `word` is selected first, and `senses` fill the form for the user's own.

const BANKS = [
  { label: "money", gloss: "a business that keeps and lends money", cues: "deposit, loan" },
  { label: "shore", gloss: "the land along the side of a river", cues: "grassy, stream" },
];

export const EXAMPLES = [
  {
    title: "An errand",
    text: "I went to the bank to deposit my money, and the teller said that the interest on my account would rise in the spring.",
    word: "bank",
    senses: BANKS,
  },
  {
    title: "Two banks",
    text: "I went to the bank to deposit my money. Then we walked along the grassy bank of the river and watched the herons.",
    word: "bank",
    senses: BANKS,
  },
  {
    title: "Two cranes",
    text: "A crane lifted the steel beams into place. Across the marsh, a crane spread its wings and flew off.",
    word: "crane",
    senses: [
      { label: "machine", gloss: "a tall machine that lifts heavy loads", cues: "steel, build" },
      { label: "bird", gloss: "a wading bird with long legs", cues: "wings, marsh" },
    ],
  },
  {
    title: "Phrases",
    text: "The plane took off late, so the attorneys general looked the rule up over hot dogs.",
    word: "took off",
  },
  {
    title: "Parts of speech",
    text: "You should book a room and read a book, while I water the plants with cold water.",
    word: "book",
  },
  {
    title: "Beyond WordNet",
    text: "Apple raised the price of its phones. She sliced an apple for the pie.",
    word: "apple",
    senses: [
      { label: "company", gloss: "the company that makes phones and computers", examples: "Apple unveiled a laptop." },
      { label: "fruit", gloss: "a round fruit, eaten raw or baked in a pie", examples: "He peeled an apple." },
    ],
  },
];
