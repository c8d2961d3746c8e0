<?xml version="1.0" encoding="UTF-8"?>
<Reviews><Review rid="r"><sentences>
<sentence id="r:0"><text>😍🍕 La pizza è ottima.</text><Opinions><Opinion target="pizza" category="FOOD#QUALITY" polarity="positive" from="8" to="13"/></Opinions></sentence>
<sentence id="r:1"><text>Buono il vino rosso.</text><Opinions><Opinion target="vino" category="DRINKS#QUALITY" polarity="positive" from="9" to="13"/></Opinions></sentence>
<sentence id="r:2"><text>Troppo caro.</text><Opinions><Opinion target="conto" category="RESTAURANT#PRICES" polarity="negative" from="3" to="8"/></Opinions></sentence>
</sentences></Review></Reviews>
