"""What a corpus is about: its key terms and phrases, and a concordance by lemma."""
