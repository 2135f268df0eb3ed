"""One name across documents."""

import pytest
from stored import with_entities

import rolecall

ORG, PERSON, PLACE = "organization", "person", "place"


def rows(labeler, *entities, sentence="Yesterday {} paid the fee."):
    documents = [
        with_entities(labeler, sentence.format(name) * 2, (kind, name.removeprefix("the ")))
        for kind, name in entities
    ]
    return list(rolecall.entity_rows(documents))


@pytest.mark.parametrize(
    "entities",
    [
        [(ORG, "Orlo Foods"), (ORG, "Orlo Foods Limited"), (ORG, "ORLO FOODS, LTD")],
        [(PERSON, "Orlo Foods"), (ORG, "Orlo Foods Ltd"), ("object", "Orlo Foods")],
        [(ORG, "Orlo"), (ORG, "Orlo GmbH")],
        [(PERSON, "Ann Lee"), (PERSON, "Dr Ann Lee")],
        [(PERSON, "José Núñez"), (PERSON, "Jose Nunez")],
        [(ORG, "the World Bank"), (ORG, "the World Bank")],
        [(ORG, "the FBI"), (ORG, "FBI")],
        [(ORG, "Ford Motor Company"), (ORG, "Ford Motor")],
        [(PLACE, "Oslo"), (PLACE, "Oslo")],
    ],
)
def test_a_full_name_is_one_entity_in_all_documents(labeler, entities):
    (row,) = rows(labeler, *entities)
    assert (row["documents"], row["mentions"]) == (len(entities), 2 * len(entities))
    assert row["name"] == max((name.removeprefix("the ") for _, name in entities), key=len)


@pytest.mark.parametrize(
    "entities",
    [
        [(PERSON, "Smith"), (PERSON, "Smith"), (PERSON, "Ann Smith")],
        [(PERSON, "Mr Smith"), (PERSON, "Mr Smith")],
        [(PERSON, "J. Smith"), (PERSON, "J. Smith")],
        [(PERSON, "Ann Smith"), (PERSON, "Tom Smith"), (PERSON, "Tom Smith Jr")],
        [(ORG, "Orlo Foods"), (ORG, "Orlo Motors"), (ORG, "Orlo")],
        [(ORG, "Orlo Foods Ltd"), (ORG, "Orlo Foods Inc"), (ORG, "Orlo Foods")],
        [("abstract", "the Severance Agreement")] * 2,
        [(PERSON, "John Lewis"), (ORG, "John Lewis plc")],
        *(
            [(ORG, name)] * 2
            for name in (
                *("Licensee", "LICENSOR", "Sublessor", "the Company", "the Bank", "Party A"),
                *("the Service Provider", "the Board of Directors", "the Management Company"),
            )
        ),
    ],
)
def test_less_than_a_full_name_or_another_one_stays_apart(labeler, entities):
    assert [row["documents"] for row in rows(labeler, *entities)] == [1] * len(entities)


def test_a_term_that_a_document_defines_is_its_own(labeler):
    twice = [(ORG, "Steering Group")] * 2
    assert len(rows(labeler, *twice, sentence="They form a body (the “{}”). ")) == 2
