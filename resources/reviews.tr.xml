<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Reviews>
    <Review rid="tr01">
        <sentences>
            <sentence id="tr01:0">
                <text>Mercimek çorbası sıcacık ve çok lezzetliydi.</text>
                <Opinions>
                    <Opinion target="Mercimek çorbası" category="FOOD#QUALITY" polarity="positive" from="0" to="16"/>
                </Opinions>
            </sentence>
            <sentence id="tr01:1">
                <text>Ama garsonlar biraz ilgisizdi.</text>
                <Opinions>
                    <Opinion target="garsonlar" category="SERVICE#GENERAL" polarity="negative" from="4" to="13"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr02">
        <sentences>
            <sentence id="tr02:0">
                <text>Geçen cumartesi ailece kahvaltıya gittik.</text>
            </sentence>
            <sentence id="tr02:1">
                <text>Menemen harikaydı, çay ise soğuk geldi.</text>
                <Opinions>
                    <Opinion target="Menemen" category="FOOD#QUALITY" polarity="positive" from="0" to="7"/>
                    <Opinion target="çay" category="DRINKS#QUALITY" polarity="negative" from="19" to="22"/>
                </Opinions>
            </sentence>
            <sentence id="tr02:2">
                <text>Yine de tekrar geliriz.</text>
                <Opinions>
                    <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr03">
        <sentences>
            <sentence id="tr03:0">
                <text>Izgara levrek çok taze ama fazla pahalı.</text>
                <Opinions>
                    <Opinion target="Izgara levrek" category="FOOD#QUALITY" polarity="positive" from="0" to="13"/>
                    <Opinion target="Izgara levrek" category="FOOD#PRICES" polarity="negative" from="0" to="13"/>
                </Opinions>
            </sentence>
            <sentence id="tr03:1">
                <text>Terastan görünen manzaraya diyecek yok.</text>
                <Opinions>
                    <Opinion target="manzaraya" category="LOCATION#GENERAL" polarity="positive" from="17" to="26"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr04">
        <sentences>
            <sentence id="tr04:0">
                <text>Mor Fener'in mezelerine bayıldık.</text>
                <Opinions>
                    <Opinion target="mezelerine" category="FOOD#QUALITY" polarity="positive" from="13" to="23"/>
                </Opinions>
            </sentence>
            <sentence id="tr04:1">
                <text>Mor Fener'i herkese tavsiye ederim.</text>
                <Opinions>
                    <Opinion target="Mor Fener" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="9"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr05">
        <sentences>
            <sentence id="tr05:0">
                <text>Künefe efsaneydi 😍 ama kahve çok acıydı.</text>
                <Opinions>
                    <Opinion target="Künefe" category="FOOD#QUALITY" polarity="positive" from="0" to="6"/>
                    <Opinion target="kahve" category="DRINKS#QUALITY" polarity="negative" from="23" to="28"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr06">
        <sentences>
            <sentence id="tr06:0">
                <text>PİLAV KURUYDU, SERVİS İNANILMAZ YAVAŞTI!</text>
                <Opinions>
                    <Opinion target="PİLAV" category="FOOD#QUALITY" polarity="negative" from="0" to="5"/>
                    <Opinion target="SERVİS" category="SERVICE#GENERAL" polarity="negative" from="15" to="21"/>
                </Opinions>
            </sentence>
            <sentence id="tr06:1">
                <text>Bir daha adımımı atmam.</text>
                <Opinions>
                    <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="negative" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr07">
        <sentences>
            <sentence id="tr07:0">
                <text>kofteler cok guzeldi ama porsiyonlar kucuk</text>
                <Opinions>
                    <Opinion target="kofteler" category="FOOD#QUALITY" polarity="positive" from="0" to="8"/>
                    <Opinion target="porsiyonlar" category="FOOD#STYLE_OPTIONS" polarity="negative" from="25" to="36"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr08">
        <sentences>
            <sentence id="tr08:0">
                <text>Bahçesi sakin ve yemyeşil.</text>
                <Opinions>
                    <Opinion target="Bahçesi" category="AMBIENCE#GENERAL" polarity="positive" from="0" to="7"/>
                </Opinions>
            </sentence>
            <sentence id="tr08:1">
                <text>Ev yapımı limonatayı mutlaka deneyin.</text>
                <Opinions>
                    <Opinion target="Ev yapımı limonatayı" category="DRINKS#QUALITY" polarity="positive" from="0" to="20"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr09">
        <sentences>
            <sentence id="tr09:0">
                <text>Rezervasyonumuz olduğu halde kırk dakika bekletildik.</text>
                <Opinions>
                    <Opinion target="NULL" category="SERVICE#GENERAL" polarity="negative" from="0" to="0"/>
                </Opinions>
            </sentence>
            <sentence id="tr09:1">
                <text>Neyse ki kuzu tandır beklediğimize değdi.</text>
                <Opinions>
                    <Opinion target="kuzu tandır" category="FOOD#QUALITY" polarity="positive" from="9" to="20"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr10">
        <sentences>
            <sentence id="tr10:0">
                <text>Şarap listesi zengin, fiyatlar da makul.</text>
                <Opinions>
                    <Opinion target="Şarap listesi" category="DRINKS#STYLE_OPTIONS" polarity="positive" from="0" to="13"/>
                    <Opinion target="fiyatlar" category="RESTAURANT#PRICES" polarity="positive" from="22" to="30"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr11">
        <sentences>
            <sentence id="tr11:0">
                <text>Pizza ne iyi ne kötü, sıradan.</text>
                <Opinions>
                    <Opinion target="Pizza" category="FOOD#QUALITY" polarity="neutral" from="0" to="5"/>
                </Opinions>
            </sentence>
            <sentence id="tr11:1">
                <text>Müzik o kadar yüksekti ki birbirimizi duyamadık.</text>
                <Opinions>
                    <Opinion target="Müzik" category="AMBIENCE#GENERAL" polarity="negative" from="0" to="5"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr12">
        <sentences>
            <sentence id="tr12:0">
                <text>Personel güler yüzlü ve hızlı.</text>
                <Opinions>
                    <Opinion target="Personel" category="SERVICE#GENERAL" polarity="positive" from="0" to="8"/>
                </Opinions>
            </sentence>
            <sentence id="tr12:1">
                <text>Tavuk şiş hem lezzetli hem de doyurucuydu.</text>
                <Opinions>
                    <Opinion target="Tavuk şiş" category="FOOD#QUALITY" polarity="positive" from="0" to="9"/>
                    <Opinion target="Tavuk şiş" category="FOOD#STYLE_OPTIONS" polarity="positive" from="0" to="9"/>
                </Opinions>
            </sentence>
            <sentence id="tr12:2">
                <text>Üstelik çok da ucuzdu.</text>
                <Opinions>
                    <Opinion target="NULL" category="FOOD#PRICES" polarity="positive" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr13">
        <sentences>
            <sentence id="tr13:0">
                <text>Salatadan saç çıktı, kimse özür bile dilemedi.</text>
                <Opinions>
                    <Opinion target="Salatadan" category="FOOD#QUALITY" polarity="negative" from="0" to="9"/>
                    <Opinion target="NULL" category="SERVICE#GENERAL" polarity="negative" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr14">
        <sentences>
            <sentence id="tr14:0">
                <text>İskender'in sosu tam kıvamındaydı.</text>
                <Opinions>
                    <Opinion target="sosu" category="FOOD#QUALITY" polarity="positive" from="12" to="16"/>
                </Opinions>
            </sentence>
            <sentence id="tr14:1">
                <text>Yalnız ayran için 90 lira istemeleri ayıp.</text>
                <Opinions>
                    <Opinion target="ayran" category="DRINKS#PRICES" polarity="negative" from="7" to="12"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr15">
        <sentences>
            <sentence id="tr15:0">
                <text>Mekân küçük ama çok sıcak bir havası var.</text>
                <Opinions>
                    <Opinion target="Mekân" category="AMBIENCE#GENERAL" polarity="positive" from="0" to="5"/>
                </Opinions>
            </sentence>
            <sentence id="tr15:1">
                <text>Otopark olmaması büyük eksik.</text>
                <Opinions>
                    <Opinion target="Otopark" category="RESTAURANT#MISCELLANEOUS" polarity="negative" from="0" to="7"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr16">
        <sentences>
            <sentence id="tr16:0">
                <text>Öğle arasında iş arkadaşlarımla uğradık.</text>
            </sentence>
            <sentence id="tr16:1">
                <text>Ekmekler bayattı, tatlılar ise nefisti.</text>
                <Opinions>
                    <Opinion target="Ekmekler" category="FOOD#QUALITY" polarity="negative" from="0" to="8"/>
                    <Opinion target="tatlılar" category="FOOD#QUALITY" polarity="positive" from="18" to="26"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr17">
        <sentences>
            <sentence id="tr17:0">
                <text>Menüde vejetaryenlere uygun hiçbir şey yok.</text>
                <Opinions>
                    <Opinion target="Menüde" category="FOOD#STYLE_OPTIONS" polarity="negative" from="0" to="6"/>
                </Opinions>
            </sentence>
            <sentence id="tr17:1">
                <text>Şef yine de bize güzel bir sebze yemeği hazırladı.</text>
                <Opinions>
                    <Opinion target="Şef" category="SERVICE#GENERAL" polarity="positive" from="0" to="3"/>
                    <Opinion target="sebze yemeği" category="FOOD#QUALITY" polarity="positive" from="27" to="39"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr18">
        <sentences>
            <sentence id="tr18:0">
                <text>Hamburgerin eti suluydu, patates kızartması ise yağ çekmişti.</text>
                <Opinions>
                    <Opinion target="eti" category="FOOD#QUALITY" polarity="positive" from="12" to="15"/>
                    <Opinion target="patates kızartması" category="FOOD#QUALITY" polarity="negative" from="25" to="43"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr19">
        <sentences>
            <sentence id="tr19:0">
                <text>Konumu çok iyi, iskeleye iki dakika.</text>
                <Opinions>
                    <Opinion target="Konumu" category="LOCATION#GENERAL" polarity="positive" from="0" to="6"/>
                </Opinions>
            </sentence>
            <sentence id="tr19:1">
                <text>Dekorasyon idare eder.</text>
                <Opinions>
                    <Opinion target="Dekorasyon" category="AMBIENCE#GENERAL" polarity="neutral" from="0" to="10"/>
                </Opinions>
            </sentence>
            <sentence id="tr19:2">
                <text>Hesap beklediğimizden çok daha yüksek geldi.</text>
                <Opinions>
                    <Opinion target="Hesap" category="RESTAURANT#PRICES" polarity="negative" from="0" to="5"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
    <Review rid="tr20">
        <sentences>
            <sentence id="tr20:0">
                <text>Şehirde yediğim en iyi baklava!</text>
                <Opinions>
                    <Opinion target="baklava" category="FOOD#QUALITY" polarity="positive" from="23" to="30"/>
                </Opinions>
            </sentence>
            <sentence id="tr20:1">
                <text>Ellerinize sağlık, her şey mükemmeldi.</text>
                <Opinions>
                    <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="0"/>
                </Opinions>
            </sentence>
        </sentences>
    </Review>
</Reviews>
