"""The pure machine as the single writer runs it: messages in, and messages and writes out."""
