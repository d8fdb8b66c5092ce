name: faithful
entry: ../../verdicts/harmless/faithful.js
collector: {path: /collect}
