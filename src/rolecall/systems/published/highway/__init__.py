"""The deep highway BiLSTM of He, Lee, Lewis and Zettlemoyer (2017)."""
