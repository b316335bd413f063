<?xml version="1.0" encoding="UTF-8"?>
<lexicon>
  <lexeme><phonology>-</phonology><frequency>1000</frequency></lexeme>
  <lexeme><phonology>b^s</phonology><frequency>5</frequency></lexeme>
  <lexeme><phonology>b^t</phonology><frequency>90</frequency></lexeme>
  <lexeme><phonology>kar</phonology><frequency>40</frequency></lexeme>
</lexicon>
