"""Classes of things that a person may rule out, and what belongs to each. The table is model-written."""

from dataclasses import dataclass
from enum import StrEnum


class Area(StrEnum):
    FOOD = "food"
    DRINK = "drink"
    TRAVEL = "travel"
    EXERCISE = "exercise"
    SOFTWARE = "software"
    PASTIMES = "pastimes"
    CLOTHES = "clothes"
    MEDICINE = "medicine"
    PETS = "pets"


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[str, ...]
    areas: frozenset[Area] = frozenset()
    """Where its members mean what they say: a "flight" outside travel may be of stairs. Empty for anywhere."""
    aliases: tuple[str, ...] = ()
    lookalikes: tuple[str, ...] = ()
    """Phrases that hold a member's name and are something else: "butter beans"."""
    unless: tuple[str, ...] = ()
    """Words that make the member after them harmless: "oat" milk."""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(item.split()) for item in text.split(",") if item.strip()))


def _group(names: str, areas: str, members: str, *, lookalikes: str = "", unless: str = "") -> Group:
    name, *aliases = _listed(names)
    where = frozenset(map(Area, areas.split()))
    return Group(name, _listed(members), where, tuple(aliases), _listed(lookalikes), _listed(unless))


_MOCK = "vegan, plant based, mock, faux"
_MEATLESS = f"""{_MOCK}, vegetarian, veggie, meatless, meat free, soy, tofu, tempeh, seitan, lentil, bean, chickpea,
    jackfruit, cauliflower, quorn"""
_PORK = """pork, bacon, ham, sausages, prosciutto, pancetta, guanciale, chorizo, salami, pepperoni, lard, lardons,
    gammon, black pudding, bratwurst, mortadella, carnitas, hot dogs, spare ribs"""
_BEEF = "beef, steak, veal, brisket, sirloin, ribeye, oxtail, pastrami, hamburgers, cheeseburgers, filet mignon"
_RED = f"{_BEEF}, lamb, mutton, venison, bison, goat meat"
_POULTRY = "chicken, turkey, duck, goose, quail, pheasant, poultry"
_NUTS = """almonds, walnuts, cashews, pecans, hazelnuts, pistachios, macadamias, brazil nuts, pine nuts, chestnuts,
    nuts, marzipan, praline, frangipane, nutella, pesto, baklava, amaretto"""
_CHEESES = """cheese, cheddar, parmesan, parmigiano, mozzarella, feta, ricotta, brie, camembert, gouda, gruyere,
    halloumi, paneer, mascarpone, pecorino, gorgonzola, provolone, burrata, cream cheese, cottage cheese, goat cheese"""
_PLANT_MILKS = f"""{_MOCK}, dairy free, non dairy, nondairy, lactose free, almond, oat, soy, soya, coconut, rice,
    cashew, hemp, nut, peanut, seed, sunflower, cocoa, shea, plant"""
_WINES = """wine, cabernet, merlot, malbec, pinot, chardonnay, sauvignon, riesling, shiraz, syrah, zinfandel, rioja,
    chianti, tempranillo, barolo, prosecco, champagne, cava, sherry, vermouth, sangria"""
_BEERS = "beer, ale, lager, stout, pilsner, ipa"
_SOFT = "non alcoholic, nonalcoholic, alcohol free, zero proof, virgin, dealcoholized, mock"
_RUNNING = "running, jogging, sprints, trail running"
_NOT_RUNNING = "run out, run through, long run, run the risk, running late"
_JUMPING = "jumping, jump rope, jumping jacks, burpees, box jumps, plyometrics, skipping rope, high knees"

GROUPS = (
    _group(
        "meat",
        "food",
        f"{_POULTRY}, {_RED}, {_PORK}, meat, meatballs, meatloaf, jerky, gelatin, gelatine, bone broth, suet",
        lookalikes="duck eggs, quail eggs, chicken eggs, coconut meat, crab meat, lamb's lettuce, tuna steak,"
        "salmon steak, mushroom steak, in turkey, from turkey",
        unless=_MEATLESS,
    ),
    _group("red meat", "food", f"{_RED}, {_PORK}, red meat", unless=f"{_MEATLESS}, turkey, chicken, tuna, salmon"),
    _group("pork, pig", "food", _PORK, unless=f"{_MEATLESS}, turkey, beef, chicken, lamb, halal, kosher, pork free"),
    _group("beef, cow", "food", _BEEF, unless=f"{_MEATLESS}, tuna, salmon, pork, lamb, turkey"),
    _group("poultry", "food", _POULTRY, unless=_MEATLESS),
    _group(
        "fish",
        "food",
        """fish, salmon, tuna, cod, haddock, trout, sardines, anchovies, mackerel, tilapia, halibut, sea bass, snapper,
        herring, swordfish, catfish, monkfish, mahi, hake, pollock, kippers, eel, lox, caviar, bonito, sashimi,
        seafood""",
        unless=f"{_MEATLESS}, fish free",
    ),
    _group(
        "shellfish, crustaceans, molluscs",
        "food",
        """shrimp, prawns, crab, lobster, mussels, clams, oysters, scallops, squid, calamari, octopus, crayfish,
        crawfish, langoustines, scampi, cockles, crabmeat, shellfish""",
        lookalikes="oyster mushrooms, crab apples, scalloped potatoes",
        unless=_MOCK,
    ),
    _group("prawns, shrimp", "food", "prawns, shrimp, scampi"),
    _group(
        "dairy, lactose, milk, cow's milk",
        "food drink",
        f"""milk, butter, cream, yogurt, yoghurt, {_CHEESES}, ice cream, sour cream, creme fraiche, buttermilk, ghee,
        whey, kefir, custard, gelato, milkshakes, cheesecake, tzatziki, alfredo, bechamel, half and half, dairy""",
        lookalikes="butter beans, butter lettuce, cream of tartar, apple butter, cream together, cream the",
        unless=_PLANT_MILKS,
    ),
    _group("cheese", "food", f"{_CHEESES}, cheesecake", unless=f"{_MOCK}, dairy free"),
    _group(
        "eggs",
        "food",
        "eggs, yolks, omelettes, omelets, frittata, quiche, meringue, mayonnaise, mayo, aioli, hollandaise, shakshuka",
        unless=f"{_MOCK}, flax, flaxseed, chia, egg free, eggless, tofu, chickpea",
    ),
    _group("honey", "food drink", "honey", unless=_MOCK),
    _group("peanuts, groundnuts", "food", "peanuts, peanut butter, groundnuts, satay, mixed nuts, arachis oil"),
    _group("tree nuts", "food", _NUTS, lookalikes="water chestnuts, chestnut mushrooms", unless="nut free"),
    _group(
        "gluten, wheat",
        "food",
        """wheat, flour, bread, pasta, barley, rye, couscous, bulgur, semolina, spelt, kamut, einkorn, emmer, triticale,
        durum, farro, seitan, spaghetti, penne, macaroni, fettuccine, linguine, lasagna, lasagne, orzo, noodles, udon,
        ramen, breadcrumbs, panko, croutons, bagels, baguettes, croissants, sourdough, pita, naan, tortillas, crackers,
        pretzels, soy sauce, gluten""",
        unless="""gluten free, wheat free, gf, rice, almond, coconut, corn, chickpea, buckwheat, tapioca, potato,
        cassava, sorghum, lentil, zucchini, courgette, quinoa, oat, glass, squash""",
    ),
    _group("soy, soya, soybeans", "food", "soy, soya, soybeans, tofu, tempeh, edamame, miso, tamari, teriyaki"),
    _group("sesame, sesame seeds", "food", "sesame, tahini, hummus, halva, za'atar", unless="sesame free"),
    _group("legumes, pulses", "food", "beans, lentils, chickpeas, peas, hummus, dal, falafel, edamame, legumes"),
    _group("citrus", "food drink", "lemons, limes, oranges, grapefruit, tangerines, clementines, lemonade, citrus"),
    _group(
        "stone fruit",
        "food drink",
        "peaches, nectarines, plums, apricots, cherries, prunes, stone fruit",
        lookalikes="cherry tomatoes, plum tomatoes",
    ),
    _group("berries", "food drink", "strawberries, raspberries, blueberries, blackberries, cranberries, berries"),
    _group("melon", "food drink", "melons, watermelons, cantaloupe, honeydew"),
    _group(
        "brassicas, cruciferous", "food", "broccoli, cauliflower, cabbage, brussels sprouts, kale, bok choy, pak choi"
    ),
    _group(
        "offal, organ meat",
        "food",
        "liver, kidneys, tripe, sweetbreads, giblets, haggis, offal",
        lookalikes="kidney beans",
    ),
    _group("nightshades", "food", "tomatoes, potatoes, aubergines, eggplants, bell peppers, paprika", unless="sweet"),
    _group(
        "spicy food, spicy, hot food, chilli, chili, chillies, chilies",
        "food",
        """chilli, chili, chillies, chiles, jalapenos, cayenne, habaneros, serranos, sriracha, hot sauce, tabasco,
        harissa, gochujang, chipotle, red pepper flakes, vindaloo, spicy""",
        unless="non",
    ),
    _group(
        "sugar, added sugar, refined sugar",
        "food drink",
        "sugar, honey, syrup, agave, molasses, caramel, candy",
        lookalikes="sugar snap, blood sugar",
        unless="sugar free",
    ),
    _group(
        "starch, carbs, carbohydrates",
        "food",
        "bread, pasta, rice, potatoes, noodles, spaghetti, oats, oatmeal, quinoa, couscous, tortillas, sugar, cereal",
        lookalikes="rice vinegar, spaghetti squash, blood sugar",
        unless="cauliflower, zucchini, courgette, keto, low carb, shirataki, almond",
    ),
    _group("cilantro, coriander", "food", "cilantro, coriander"),
    _group("aubergine, eggplant", "food", "aubergines, eggplants"),
    _group("courgette, zucchini", "food", "courgettes, zucchini"),
    _group("beetroot, beets", "food", "beetroot, beets"),
    _group("onions", "food", "onions, shallots, scallions"),
    _group("olives", "food", "olives, kalamata, tapenade", lookalikes="olive oil"),
    _group("tomatoes", "food", "tomatoes, marinara, passata, ketchup"),
    _group("mushrooms, fungi", "food", "mushrooms, shiitake, porcini, portobello, cremini, chanterelles"),
    _group(
        "alcohol, booze, alcoholic drinks",
        "drink food",
        f"""{_WINES}, {_BEERS}, whisky, whiskey, bourbon, scotch, vodka, gin, rum, tequila, mezcal, brandy, cognac,
        liqueur, liquor, cocktails, martinis, margaritas, mojitos, mimosas, negronis, aperol, campari, hard cider,
        alcohol""",
        lookalikes="""wine vinegar, sherry vinegar, champagne vinegar, ginger beer, ginger ale, root beer, scotch eggs,
        scotch bonnet, shrimp cocktail, prawn cocktail, fruit cocktail, cocktail shaker, wine glass""",
        unless=_SOFT,
    ),
    _group("wine", "drink food", _WINES, lookalikes="wine vinegar", unless=_SOFT),
    _group("beer", "drink food", _BEERS, lookalikes="ginger beer, ginger ale, root beer", unless=_SOFT),
    _group(
        "caffeine",
        "drink",
        """coffee, espresso, lattes, cappuccinos, americano, mocha, cold brew, black tea, green tea, matcha, earl grey,
        yerba mate, cola, energy drinks, caffeine""",
        unless="decaf, decaffeinated, caffeine free, chicory, turmeric",
    ),
    _group("coffee", "drink", "coffee, espresso, lattes, cappuccinos, americano, mocha, cold brew", unless="chai"),
    _group(
        "flying, flights, planes, air travel, airplanes, aeroplanes",
        "travel",
        "flights, flying, planes, airlines, airports, airplanes, aeroplanes, airfare, air travel, by air, helicopters",
        lookalikes="flight of stairs, time flies, fly fishing",
    ),
    _group(
        "driving, car, driving licence, driver's license",
        "travel",
        "driving, by car, rent a car, hire a car, car rental, rental car, car hire, road trip, your car",
    ),
    _group("boats, ferries, ships, sailing", "travel", "boats, ferries, cruises, ships, sailing, yachts, catamarans"),
    _group("running, jogging", "exercise", _RUNNING, lookalikes=_NOT_RUNNING, unless="aqua, water, pool"),
    _group("jumping", "exercise", _JUMPING, lookalikes="jump start, jump into"),
    _group(
        "high-impact exercise, high impact, impact exercise, impact sports, high impact sports, high impact workouts",
        "exercise",
        f"{_RUNNING}, {_JUMPING}",
        lookalikes=f"{_NOT_RUNNING}, jump start, jump into",
        unless="aqua, water, pool",
    ),
    _group(
        "heavy lifting, lifting, weights, weightlifting, lift weights, lift heavy, lift heavy weights",
        "exercise",
        "deadlifts, weightlifting, powerlifting, barbells, bench press, heavy weights, lifting weights, weight lifting",
    ),
    _group("swimming", "exercise travel pastimes", "swimming, snorkelling, snorkeling, scuba, surfing"),
    _group("cycling, bike, bicycle", "exercise travel", "cycling, bikes, bicycles"),
    _group("horror", "pastimes", "horror, slasher"),
    _group("wool", "clothes", "wool, woollen, woolen, merino, cashmere, mohair, tweed"),
    _group("leather", "clothes", "leather, suede, nubuck", unless=f"{_MOCK}, synthetic"),
    _group("cats", "pets", "cats, kittens"),
    _group("dogs", "pets", "dogs, puppies", lookalikes="hot dogs"),
    _group(
        "NSAIDs, nsaid, anti inflammatories",
        "medicine",
        "ibuprofen, aspirin, naproxen, diclofenac, advil, motrin, nurofen, aleve, NSAIDs",
    ),
    _group("ibuprofen", "medicine", "ibuprofen, advil, motrin, nurofen"),
    _group("paracetamol, acetaminophen", "medicine", "paracetamol, acetaminophen, tylenol, panadol"),
    _group("penicillin", "medicine", "penicillin, amoxicillin, ampicillin, flucloxacillin, augmentin"),
)

UNIONS = {
    "nuts": ("tree nuts", "peanuts"),
    "seafood": ("fish", "shellfish"),
    "animal products": ("meat", "fish", "shellfish", "dairy", "eggs", "honey"),
}
"""Words for several groups at once."""

WAYS_OF_LIFE = {
    r"vegan|plant[- ]based": ("vegan", UNIONS["animal products"]),
    r"(?:lacto-|ovo-)*vegetarian|veggie": ("vegetarian", ("meat", "fish", "shellfish")),
    r"pesc[ae]tarian": ("pescatarian", ("meat",)),
    r"halal": ("halal", ("pork", "alcohol")),
    r"kosher": ("kosher", ("pork", "shellfish")),
    r"co?eliac": ("gluten-free", ("gluten",)),
    r"keto(?:genic)?|low[- ]carb": ("low-carb", ("starch",)),
    r"teetotal(?:l?er)?|sober|recovering alcoholic|pregnant": ("alcohol-free", ("alcohol",)),
    r"sea ?sick": ("", ("boats",)),
}
"""What a person is or keeps, the word for what suits them, and the groups that it rules out."""
