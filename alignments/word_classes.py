"""Closed-class words, from which the fit learns to recognise such words by their vectors.

The package holds no word list: encoders are multilingual, so what is learnt here carries over to
languages that are not listed.
"""

CLASSES = ("article", "preposition", "conjunction", "determiner", "pronoun", "auxiliary", "adverb")

_LISTS = {
    "en": (
        "the a an",
        "of in on at to for with from by about as into over under after before between through "
        "during without within near until since against around than per towards",
        "and or but because if when while although though so that which who where whether nor",
        "my your his her its our their this these those some any all every each no both another "
        "such 's",
        "i you he she it we they me him us them there what",
        "is are was were be been being am has have had do does did will would can could should "
        "may might must shall 're 've 'll 'm 'd don doesn didn isn wasn",
        "not 't very too also just really quite only even still never always more most",
    ),
    "it": (
        "il lo la i gli le l' un uno una un'",
        "di a da in con su per tra fra del dello della dei degli delle dell' al allo alla ai agli "
        "alle all' dal dalla dai dalle dall' nel nello nella nei negli nelle nell' sul sulla sui "
        "sulle sull' col d' ad senza dopo fino entro verso durante sotto",
        "e ed o ma però perché se che quando mentre cui dove oppure",
        "mio mia miei mie tuo tua suo sua suoi sue nostro nostra loro questo questa questi queste "
        "quest' quel quello quella ogni tutti tutte tutto qualche nessun",
        "io tu lui lei noi voi mi ti si ci vi ne me c'",
        "è sono era erano essere stato stata sia sarà ho hai ha abbiamo hanno aveva può posso deve",
        "non molto troppo anche solo più mai sempre ancora già davvero",
    ),
    "tr": (
        "bir bi",
        "için icin ile gibi kadar göre gore sonra önce once beri olarak boyunca karşı rağmen",
        "ve veya ama fakat ancak çünkü cunku ki ya eğer ise hem",
        "bu şu o benim senin onun bizim sizin onların her tüm bütün bazı hiçbir",
        "ben sen biz siz onlar beni bana bize bizi onu ona bunu size",
        "mi mı mu mü idi oldu olan olduğunu var vardı",
        "de da değil degil çok cok daha en bile sadece hiç hic gayet biraz pek",
    ),
    "es": (
        "el la los las un una unos unas",
        "de del a al en con por para sin sobre entre desde hasta",
        "y e o pero porque si que cuando aunque donde",
        "mi mis tu su sus nuestro nuestra este esta estos estas ese esa cada todos todas todo",
        "yo él ella nosotros me te se nos lo le les",
        "es son era eran fue fueron ser sido está están estaba he ha han hemos había puede",
        "no muy también más nunca siempre sólo demasiado",
    ),
    "fr": (
        "le la les l' un une",
        "de d' du des à au aux en dans avec pour par sur sans sous entre chez depuis",
        "et ou mais car si que qu' qui quand où",
        "mon ma mes son sa ses notre nos votre leur leurs ce cet cette ces chaque tous toutes tout",
        "je j' tu il elle nous vous ils elles on me m' se s' y c'",
        "est sont était étaient être été suis ai a avons ont avait peut",
        "ne n' pas très trop aussi plus jamais toujours vraiment",
    ),
    "ru": (
        "",
        "в во на с со из к по о об от до для за у без при над под после",
        "и а но или что если когда хотя который которые где чтобы",
        "мой моя мои наш наша ваш их этот эта эти этом этого каждый все",
        "я мы вы он она они мне меня нам нас вам",
        "был была было были быть будет может",
        "не очень тоже также только никогда всегда слишком",
    ),
}

CLASS_OF = {
    language: {word: kind for kind, words in enumerate(lists) for word in words.split()}
    for language, lists in _LISTS.items()
}
