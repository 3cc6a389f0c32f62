"""Classes of English words. They decide what a sentence sets; no relation has to be listed here to have a key."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(words: frozenset[str]) -> str:
    """A pattern for one of the words."""
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


# "My friend" may be a different person each time, so nothing that is said of one replaces anything.
ACQUAINTANCES = word_set("""
    friend mate pal buddy colleague coworker co-worker teammate classmate neighbour cousin client customer student
    pupil patient relative guest contact employee tenant flatmate roommate housemate kid child sibling grandchild
    parent pet""")
# One may have two sisters, but "my sister's birthday" is said only when it is plain which is meant.
KIN = word_set("""
    sister brother son daughter aunt uncle niece nephew grandson granddaughter grandmother grandfather stepson
    stepdaughter stepsister stepbrother godson goddaughter sister-in-law brother-in-law baby toddler""")
ROLES = word_set("""
    wife husband partner spouse girlfriend boyfriend fiance fiancee mother father stepmother stepfather mother-in-law
    father-in-law boss manager supervisor landlord landlady dentist doctor vet therapist accountant lawyer solicitor
    hairdresser barber mechanic plumber electrician teacher tutor coach trainer mentor advisor adviser optician
    physio pharmacist midwife nanny babysitter cleaner agent assistant surgeon instructor""")
PEOPLE = ACQUAINTANCES | KIN | ROLES
ANIMALS = word_set("dog cat puppy kitten horse pony rabbit hamster parrot budgie tortoise turtle goldfish ferret snake")
SEVERAL = word_set("""
    allergy intolerance hobby interest passion goal dream wish hope fear phobia worry concern problem issue weakness
    strength skill talent habit symptom condition medication medicine task chore errand idea question note reminder
    thing point reason guess opinion advice suggestion tip rule secret regret pleasure peeve language project class
    course meeting party exam interview lesson appointment call flight trip event answer result truth trick fact
    example option step plan""")
# Words that pick out one of several, so that "my best friend" holds one value where "my friend" does not.
SINGLING = word_set("""
    favourite preferred default main primary usual best oldest eldest youngest only native first emergency go-to""")
NOT_CURRENT = word_set("old former previous ex late other another future possible potential childhood original")
# Known by their make: "my car is a Volvo" says which car, and what it is called is another fact.
MACHINES = word_set("""
    car van truck motorbike motorcycle scooter bike phone laptop computer desktop pc tablet camera watch printer router
    tv television console e-reader""")
MAKES = word_set("""
    audi bmw chevy chevrolet citroen dacia fiat ford honda hyundai jeep kia lexus mazda mercedes nissan opel peugeot
    porsche prius renault skoda subaru suzuki tesla toyota vauxhall volkswagen volvo vw iphone ipad macbook mac pixel
    samsung galaxy nokia fairphone thinkpad dell lenovo asus acer chromebook kindle kobo canon nikon sony garmin""")
PORTABLE = word_set("""
    key keys passport wallet purse charger glasses remote certificate will licence license ticket tickets umbrella
    toolbox ladder torch documents papers manual stopcock""")
# Nouns that name a slot: whatever follows "is" fills it.
ATTRIBUTES = word_set("""
    name surname nickname username handle login number code pin password passcode passphrase combination id email
    address postcode zip url website domain port ip ssid size height weight age birthday anniversary date time day
    deadline timezone zone colour kind type group budget salary rent rate price fee limit balance allowance income
    wage dose version title job employer hometown birthplace nationality pronouns sign plate extension currency
    commute bedtime status major blood branch format model make brand breed flavour mileage score target""")
# Slots that only a figure fills: "my rent is steep" sets nothing.
AMOUNTS = word_set("""
    height weight age budget salary rent rate price fee limit balance allowance income wage dose mileage score port""")
# These hold a name, which people also type in lower case.
PROVIDERS = word_set("""
    bank gym school university college insurer provider carrier pharmacy editor ide shell browser terminal distro os
    database framework team city town country supermarket airline host server""")
OCCUPATIONS = word_set("""
    accountant actor actress administrator analyst architect attorney baker banker barber barista barrister bartender
    bookkeeper builder butcher carer carpenter cashier chef chemist cleaner clerk consultant contractor dentist designer
    developer dietitian director doctor economist editor electrician engineer farmer firefighter florist hairdresser
    janitor journalist lawyer lecturer librarian manager mechanic midwife nanny nurse officer optician paralegal
    paramedic pharmacist physician physicist physiotherapist pilot plumber professor programmer psychologist
    receptionist researcher salesman scientist secretary solicitor surgeon teacher technician therapist translator
    vet veterinarian waiter waitress welder""")
BREEDS = word_set("""
    beagle labrador lab retriever poodle terrier spaniel collie shepherd bulldog pug dachshund husky greyhound whippet
    corgi chihuahua boxer rottweiler dalmatian schnauzer mutt mongrel tabby siamese persian ragdoll coon shorthair""")
COLOURS = word_set("red orange yellow green blue purple pink brown black white grey gray silver gold beige teal navy")
LANGUAGES = word_set("""
    english french german spanish italian portuguese dutch polish swedish danish norwegian finnish czech greek turkish
    russian ukrainian arabic hebrew hindi chinese mandarin japanese korean vietnamese indonesian welsh""")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = word_set("""
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec""")
NUMBERS = word_set("""
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand once twice""")
# Written with a capital, and yet nobody's name.
PEOPLES = word_set("""
    american mexican german french dutch greek swiss czech thai welsh irish korean cuban kenyan african european
    moroccan chilean venezuelan pakistani israeli iraqi saudi somali nepali bangladeshi filipino filipina arab latino
    latina hispanic asian indian muslim hindu sikh catholic mormon protestant orthodox quaker pagan amish deaf ok okay
    aries taurus gemini cancer libra scorpio sagittarius capricorn aquarius pisces virgo mum mom dad
    coeliac celiac covid adhd neurodivergent non-binary nonbinary trans bisexual queer millennial""")
NOT_PLACES = word_set("""
    fear hope denial peace harmony comfort poverty luxury sin pain town bed silence chaos jeans pyjamas squalor nights
    days mornings management marketing sales finance engineering support accounting hr linux windows mac macos ubuntu
    debian arch fedora android ios iphone python rust go typescript postgres postgresql mysql sqlite vim neovim emacs
    vscode firefox chrome gmail outlook slack teams github gitlab aws azure docker kubernetes obsidian notion spotify
    decaf part-time full-time freelance remote night home work weekends fun free money myself least times
    fastmail protonmail proton zoom discord signal telegram whatsapp mastodon bluesky twitter substack wordpress excel
    word figma jira trello react vue svelte tailwind django rails java kotlin javascript zsh bash nixos mint safari
    brave netflix tidal accommodation housing halls lodgings digs hoodies leggings trainers sneakers shorts debt""")
# What follows "I work at" or "I work for" to say when, how or for what, and not for whom.
NOT_EMPLOYERS = word_set("""
    dawn dusk daybreak sunrise weekend weekends evening evenings moment pace speed capacity scale height heights level
    table desk bench counter computer laptop screen peanuts tips commission wage pay pleasure living hours""")
# Each opens the name of a place, even in lower case.
PLACE_OPENERS = word_set("""
    new san santa sao são los las la le el st saint north south east west northern southern upper lower great port fort
    cape mount lake rio buenos hong kuala tel abu costa sri puerto united milton mexico salt""")
ASIDES = word_set("btw tbh tho lol lmao haha hahaha ngl fyi fwiw imo imho rn atm innit obvs ugh pls plz thanks thx")
"""Chat words that add nothing to the statement that they are tacked on to."""
FUNCTION_WORDS = word_set("""
    a an the my our your his her their its this that these those some any no not never none all every each both either
    i we you he she it they me us him them there here who what which when where why how whom whose if whether because
    and or but so than then as like of in on at to for from with without by about over under near next behind inside
    outside into onto out off up down away back through between after before until since during around
    am is are was were be been being has have had do does did will would can could may might must shall should
    very too quite really rather pretty always often sometimes usually still also just almost already only more less
    most much many such something nothing anything everything somewhere someone maybe probably perhaps""")
# The few that a noun phrase may hold: "the key to the back door".
IN_NAMES = word_set("of the my our for on at and to in next back")
# How a thing is, as against which it is.
STATES = word_set("""
    good bad amazing lovely wonderful annoying great fine nice awful terrible excellent okay ok wrong right correct
    incorrect true false same different new old young big small large little huge tiny long short tall high low
    tight loose hard easy simple complex weak strong fast slow quick late early soon due overdue ready busy free
    open shut full empty broken lost gone dead alive sick ill well unwell tired happy sad mad angry upset kind mean
    rude strict smart clever cool cute sweet calm shy fun funny weird odd strange crazy lazy cheap expensive rich
    poor safe secure private secret public unknown unique common rare hot cold warm wet dry clean dirty loud quiet
    important hidden written stuck done sure sorry glad home alone single pregnant vegan vegetarian deaf blind bald
    gay straight asleep awake abroad online offline valid invalid better worse best worst fair unfair tough gentle
    super awesome brilliant lame dumb stupid evil remote close far afraid aware fond keen hungry thirsty today
    tomorrow tonight yesterday getting being coming going taking making male female local foreign changing
    confidential temporary permanent unlisted unchanged""")
VERBS = word_set("""
    live work like love hate dislike prefer enjoy adore own have use drive ride play speak teach study keep take eat
    drink go need want run wear read write watch listen cook grow collect avoid smoke swim cycle walk commute
    volunteer support follow practise practice meet start finish open close cost weigh earn pay rent manage lead
    train sing sleep wake get make hold hang face belong expire renew deploy come visit attend suffer struggle know
    believe think wish hope plan bank shop travel stay leave arrive end contain require depend call sell buy build
    paint knit bake climb hurt ache""")

SPELLINGS = {
    "favorite": "favourite", "fave": "favourite", "fav": "favourite", "color": "colour", "flavor": "flavour",
    "neighbor": "neighbour", "mum": "mother", "mom": "mother", "mummy": "mother", "mommy": "mother", "dad": "father",
    "daddy": "father", "grandma": "grandmother", "granny": "grandmother", "grandpa": "grandfather", "hubby": "husband",
    "grandad": "grandfather", "gp": "doctor", "physician": "doctor", "veterinarian": "vet", "movie": "film",
    "bicycle": "bike", "cellphone": "phone", "smartphone": "phone", "telephone": "phone", "mobile": "phone",
    "bday": "birthday", "birthdate": "birthday", "dob": "birthday", "occupation": "job", "profession": "job",
    "workplace": "employer", "residence": "home", "apartment": "flat",
}  # fmt: skip
PHRASES = {
    "wi fi": "wifi", "e mail": "email", "email address": "email", "time zone": "timezone", "cell phone": "phone",
    "phone phone": "phone", "cell number": "phone number", "last name": "surname", "family name": "surname",
    "birth date": "birthday", "date of birth": "birthday", "place of birth": "birthplace", "home town": "hometown",
    "job title": "job", "home address": "address", "street address": "address", "zip code": "postcode",
    "post code": "postcode", "postal code": "postcode", "blood group": "blood type", "pin code": "pin",
    "pin number": "pin", "user name": "username", "mother tongue": "first language", "home city": "home",
    "native language": "first language", "preferred name": "nickname", "preferred pronouns": "pronouns",
    "text editor": "editor", "code editor": "editor", "operating system": "os", "wedding anniversary": "anniversary",
}  # fmt: skip
