version: "1"
criteria:
  correct: {question: "Is the answer right?"}
