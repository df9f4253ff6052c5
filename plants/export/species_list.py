"""The list that lies beside a table of placements, and says what each species is."""

import json
from pathlib import Path

from plants.export.job import Job
from plants.export.placements import species_names

FORMAT, VERSION = "sporeling-species", 1


def write_species(job: Job, table: Path) -> None:
    def contents() -> bytes:
        scene = job.scene
        species = [
            {
                "name": name,
                "node": pool.source,
                "variants": pool.variants,
                "plants": int(counts.sum()),
                "draw_distance": round(pool.draw_distance, 2),
            }
            for name, pool, counts in zip(species_names(scene), scene.pools, job.counts, strict=True)
        ]
        return (
            json.dumps({"format": FORMAT, "version": VERSION, "species": species}, indent=1).encode() + b"\n"
        )

    job.share(table.with_name(f"{table.stem}_species.json"), contents)
