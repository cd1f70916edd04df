"""Cues for the rows of a plain list that are unlike its bulk. The others are proved, and need none."""

from collections.abc import Iterator

from tablecrf.features.profile import Profile, Tokens


def export_cues(profile: Profile) -> Iterator[Tokens]:
    figures = profile.figures
    bulk = figures.bulk
    is_a_list = not profile.holds_pairs and (figures.is_long or bulk.is_a_list)
    for at in profile.described:
        place = profile.places[at]
        if not is_a_list or place < bulk.top:
            yield ()
        elif place == bulk.top:
            yield (f"list_top|first={place == 0}|names={bulk.has_header}|typed={bulk.has_typed_column}",)
        elif place not in bulk.odd_rows:
            yield ("like_the_bulk",)
        else:
            ways = "+".join(name for name, rows in bulk.oddities.items() if place in rows)
            yield (f"unlike_the_bulk={ways}|alone={profile.makeups[at].filled <= 1}|{profile.keywords[at]}",)
