import unittest

import text


class Text(unittest.TestCase):
    def test_initial(self):
        self.assertEqual(text.initial("ada"), "A")
        self.assertEqual(text.initial(""), "")

    def test_slug(self):
        self.assertEqual(text.slug("Big Cat"), "big-cat")
        self.assertEqual(text.slug(" Big  Cat "), "big-cat")

    def test_words(self):
        self.assertEqual(text.words("big cat"), 2)
        self.assertEqual(text.words(""), 0)
