"""SemEval XML: the 2015/2016 schema (Opinions), and the 2014 and MAMS one (aspectTerms)."""
