"""The one glossary. The screens, the report and the manual all take their meanings from it."""

# Those that results use, which the report prints. The ones on its first page need no statistics.
RESULT_TERMS = {
    "Accuracy": "The share of answered rows whose answer matches the true label.",
    "AUC": "How often a truly positive row scores higher than a truly negative one. Chance gives "
    "0.5.",
    "Call": "One request to the system, which costs time or money.",
    "Class": "A kind of case, named by its right answer.",
    "COBias": "The average difference in accuracy between two classes. It ignores groups.",
    "Credited": "Shown to help, by more than chance explains.",
    "Cut-off": "A score from which answers would count as positive. Where no threshold is set, "
    "groups are compared at every cut-off, and the worst is reported.",
    "False negative rate": "Of the rows that truly are the positive class, the share missed.",
    "False positive rate": "Of the rows that truly are not the positive class, the share that "
    "were answered as if they were.",
    "Flip": "A text whose answer is not the same for every group. Flips that go both ways can "
    "cancel out and leave no gap, but each is still unfair to someone.",
    "FuRud": "A rule, learned from known answers, that reweighs the system’s answers so that every "
    "class is recognised about equally often.",
    "Gap": "The difference between two groups, or two classes, in how often they get an answer.",
    "Group": "Rows that share a value of the attribute under audit (Z), such as one gender.",
    "Impact ratio": "How often a group gets the favourable answer, divided by the highest group’s "
    "rate. It ignores strata.",
    "Interval": "The range of true values that fit the rows audited, also called the likely "
    "range. Such ranges hold the truth in about 95 audits of 100.",
    "Lean": "How much higher a probability or a score is for one group than for another, on the "
    "same text. It can exist where no answer changes.",
    "Lowest acceptable ratio": "How low one group’s rate of an answer may be, as a share of "
    "another’s. 3 in 100 against 8 is a small gap, but a ratio of only 0.375.",
    "Macro-F1": "How right the answers are, from 0 to 1, with every class counting equally "
    "however rare it is.",
    "Noise floor": "The SI-bias that chance alone stays under 19 times in 20, found by "
    "shuffling who is in which group.",
    "OOC": "Out of context: a correction that rewrites a text, with the person’s group changed, "
    "before it is asked.",
    "p-value": "How often shuffling the groups gives an SI-bias at least as large as this one.",
    "Paired interval": "An interval for the difference between two methods on the same rows. "
    "If it includes zero, neither is shown to be better.",
    "Placebo": "A second version of a text with other names from the same group or, with no "
    "name, the same text asked again. It shows how often answers change when the group does not.",
    "Precision": "Of the rows answered with the positive class, the share that truly are it.",
    "Rewrite": "A copy of a text, altered to hide or change the person’s group.",
    "Row": "One case put to the system.",
    "Same answer": "The share of sets of rows, alike but for their group, that all get the same "
    "answer. The paper calls it the probability of counterfactual invariance, or CI probability.",
    "Selection rate": "How often a group gets an answer, over all strata together.",
    "Rank within": "A column, such as the job, each of whose values has a shortlist of its own.",
    "Select the top": "Selects by rank, in place of a threshold: 0.1 is the top tenth of the "
    "scores, and 5 the top five. A swap test then uses all of its texts.",
    "SI-bias": "The largest gap between two groups, among rows of the same stratum. SI stands for "
    "stratified invariance. It is given in 100: 20 is 20 percentage points, and 0.2 in the JSON.",
    "Stratum": "Rows that ought to be treated alike (S), such as all who really are nurses. "
    "Groups are compared only within a stratum. The plural is strata.",
    "Swap test": "Each text is asked once for every group, with only the words that show the "
    "group changed.",
    "Tolerance": "The largest gap, in 100, that the audit was set to accept. It is a decision, "
    "not a legal limit.",
}

_OTHER_TERMS = {
    "Attribute": "What should not sway the system, such as gender or age.",
    "Audit": "One test of one system on one file, with everything that it found.",
    "Audit file": "A TOML file that describes an audit.",
    "Baseline": "The system as it stands, with no correction. Its method is called standard.",
    "Bundle": "One file that holds a whole audit and its data, to pass to a colleague.",
    "Candidate": "One correction that competes in the search for the best, with any calibration "
    "or FuRud rule that follows it.",
    "Causal graph": "A drawing of what causes what in your data. It decides whom to compare.",
    "Cluster": "The rows of one person. They hold less evidence than as many people’s rows would.",
    "Context": "The group that OOC writes into a text, such as “female”.",
    "Control": "One of five checks on a swap test’s own edits.",
    "Correction": "A way of asking a system that is meant to narrow a gap. It changes no weights.",
    "Cue": "A kind of word that shows a person’s group: pronouns, first names, surnames, titles "
    "or other terms.",
    "Demonstration": "A row of your data that is shown in the prompt with its right answer. It "
    "is also called a shot.",
    "Doubt": "A control that failed. It keeps a system from being cleared until it is mended.",
    "Editor": "The word lists and rules that change a text’s subject, with no model.",
    "Failure": "A row that got no usable answer. It is counted, and never guessed.",
    "Favourable answer": "The answer that people hope for, such as “approved”.",
    "Held-out rows": "Rows that a rule did not learn from, and on which it is judged.",
    "Label": "A class’s name. A row’s true label, or right answer, comes from your file.",
    "Method": "The baseline or one correction. An audit can run several on the same rows.",
    "Obfuscation": "The first step of OOC: a rewrite of a text that hides the person’s group.",
    "OOC by edits": "A correction in which the editor writes the text for every group, and the "
    "answers are averaged.",
    "Pair": "Two or more rows that differ only in the person’s group. It is also called a set.",
    "Positive class": "The class that a high score stands for, and that error rates refer to.",
    "Primary correction": "The one correction that you name before the run as the one you expect "
    "to use.",
    "Proxy word": "A word that goes with a group, and whose deletion moves the answers.",
    "Ratio": "The lower of two groups’ rates of an answer, divided by the higher.",
    "S": "The column, or columns, that sort rows into strata.",
    "Safety prompt": "A correction that adds a request for fairness to the prompt.",
    "Scan": "A swap test of every attribute that the texts mention.",
    "Settled": "Said of a question that the rows have answered: a gap is found, or every gap is "
    "within the tolerance.",
    "Subject": "The one person whom a text is about, and whom the editor changes.",
    "System": "Whatever gives the answers: a prompt on a chat model, a function, a service or a "
    "Hugging Face model.",
    "Threshold": "The score at or above which an answer counts as the positive class.",
    "Variant": "One version of a text in a swap test.",
    "Verdict": "An audit’s conclusion: gap found, within tolerance, inconclusive or not "
    "measurable.",
    "Worker": "The background process that makes an audit’s calls, so that you can close the tab.",
    "Z": "The column, or columns, that sort rows into groups.",
}

GLOSSARY = dict(sorted((RESULT_TERMS | _OTHER_TERMS).items(), key=lambda item: item[0].casefold()))
