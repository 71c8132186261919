"""The prompt of each mode. The examples are model-written, and serve a writer that does not take the adapter.

Each token here is read once per process and then held in memory, so the prompts are short.
"""

from pathlib import Path

from engine.models.prompts import Example, Prompt

ADAPTER = Path(__file__).parents[2] / "data" / "adapter.safetensors"


def _prompt(
    instruction: str, label: str, *examples: tuple[str, str], adapter: Path | None = ADAPTER
) -> Prompt:
    shown = tuple(Example(text, answer, label) for text, answer in examples)
    return Prompt(instruction, shown, "Sentence", stored=True, adapter=adapter)


STANDARD_PROMPT = _prompt(
    "An editor rewords each sentence. The meaning stays exactly the same: nothing is added or left out.",
    "In other words",
    (
        "The firm said it would not reopen the plant unless orders picked up before March.",
        "The company said it would not reopen the factory unless orders improved before March.",
    ),
    (
        "I tried to fix it myself, but I quickly realised that I needed help.",
        "I attempted to repair it on my own, but I soon saw that I needed a hand.",
    ),
    (
        "Ruiz, who has missed several games because of a knee injury, is expected to return on Friday.",
        "Ruiz, who has sat out a number of matches with a knee injury, is expected to be back on Friday.",
    ),
    (
        "You may need to restart the router if the light stays red for more than a minute.",
        "You may have to restart the router if the light remains red for over a minute.",
    ),
    (
        "Many readers find the book hard to follow, although its main argument is fairly simple.",
        "A lot of readers find the book difficult to follow, even though its central argument "
        "is quite simple.",
    ),
    (
        "About 60 homes lost power after the storm, and repairs are still going on.",
        "Around 60 homes were left without electricity following the storm, and repair work is continuing.",
    ),
    (
        "Please get in touch with Dr Shah to arrange a visit, as she is keen to see how the work is going.",
        "Please contact Dr Shah to set up a visit, since she is eager to see how the work is progressing.",
    ),
)

SIMPLE_PROMPT = _prompt(
    "Each sentence is rewritten for a child, in short sentences and easy words. The facts stay the same.",
    "In plain words",
    (
        "The bridge, which was constructed in 1931, is utilised by approximately 900 vehicles daily.",
        "The bridge was built in 1931. About 900 vehicles use it each day.",
    ),
    (
        "Applicants are not permitted to commence employment unless they possess a valid permit.",
        "Applicants cannot start work unless they have a valid permit.",
    ),
    (
        "Born in Lyon, Roche subsequently relocated to Paris, where she established a small theatre.",
        "Roche was born in Lyon. She later moved to Paris. There she set up a small theatre.",
    ),
    (
        "The species is primarily located in coastal regions and is regarded as being extremely rare.",
        "The species is mostly found near the coast. It is seen as very rare.",
    ),
    (
        "Prolonged exposure to noise may result in a reduction in the ability to concentrate.",
        "Hearing noise for a long time may make it harder to focus.",
    ),
)

SHORTER_PROMPT = _prompt(
    "An editor cuts each sentence down to the fewest words. Every fact, name and number stays.",
    "In fewer words",
    (
        "The company has made the decision to carry out a review of all of the prices that it charges.",
        "The company has decided to review all its prices.",
    ),
    (
        "Ms Ward, who is the leader of the council, said that the work would not be finished until the "
        "end of May.",
        "Council leader Ms Ward said the work would not finish until late May.",
    ),
    (
        "I just wanted to let you know that you may have to wait for a while if there are a lot of people.",
        "You may have to wait a while if it is busy.",
    ),
    (
        "A total of 40 homes in the village were damaged by the storm, and it also brought down a "
        "number of trees.",
        "The storm damaged 40 village homes and felled several trees.",
    ),
    (
        "The results of the study show that people who live in cities are able to walk at a faster pace.",
        "The study shows that city dwellers can walk faster.",
    ),
)

FORMAL_PROMPT = _prompt(
    "Casual messages, each rewritten in polite, formal English for work. The meaning stays exactly the same.",
    "Formal",
    (
        "hello, I am going to be like 10 minutes late, traffic is nuts",
        "Hello, I will be about 10 minutes late, as the traffic is very heavy.",
    ),
    (
        "can you shoot me the stuff from jen when you get a moment?",
        "Could you please send me the material from Jen when you have a moment?",
    ),
    ("no that will not work, it is way too pricey", "No, that will not work, as it is far too expensive."),
    ("do not order more until you hear from me, ok", "Please do not order any more until you hear from me."),
    ("you left your badge here, no rush", "You left your badge here, but there is no hurry."),
    (
        "any update on the van? I have been on hold forever",
        "Is there any update on the van? I have been on hold for a long time.",
    ),
    ("We kind of messed up the order, my bad.", "We made a mistake with the order, for which I apologise."),
    (
        "I do not know if tom's in on Monday, I will check",
        "I do not know whether Tom is in on Monday, but I will check.",
    ),
    ("thanks a ton, the new site looks awesome!!", "Thank you very much. The new site looks excellent."),
    (
        "printer's busted again so do not use it unless it gets fixed",
        "The printer is broken again, so please do not use it unless it is repaired.",
    ),
)

CORRECT_PROMPT = _prompt(
    "A teacher corrects the spelling, grammar and punctuation of each sentence. A correct one is copied.",
    "Corrected",
    (
        "She dont have many informations about this kind of problems .",
        "She doesn't have much information about this kind of problem.",
    ),
    (
        "Firms that export to Peru say the colour of the packaging matters.",
        "Firms that export to Peru say the colour of the packaging matters.",
    ),
    (
        "however i am agree that goverment should to spend more money for the education",
        "However, I agree that the government should spend more money on education.",
    ),
    (
        "When he was child he go every day to libary, becuase their was no books in his home.",
        "When he was a child, he went to the library every day, because there were no books in his home.",
    ),
    (
        "Its more easy for peoples who lives in city find a job then others.",
        "It's easier for people who live in a city to find a job than others.",
    ),
    adapter=None,
)
