"""Trains the trees that know chrome by its shape and place."""

from itertools import chain
from multiprocessing import Pool

from training import trees
from training.boxes import examples_of, history_page, labelled_page
from watcher.extract.chrome.measures import Measures
from watcher.extract.chrome.model import WEIGHTS


def train(corpora):
    pages = [*map(labelled_page, corpora.pages), *map(history_page, corpora.histories)]
    with Pool() as pool:
        examples = chain(*pool.map(examples_of, pages, 8))
    settings = {"num_leaves": 32, "learning_rate": 0.08, "min_data_in_leaf": 200, "lambda_l2": 50}
    trees.train(examples, Measures._fields, WEIGHTS, 160, **settings)
