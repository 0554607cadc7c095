package basalt.master;

import basalt.api.admin.Snapshot;

/** What the catalog knows of one snapshot. Its regions have manifests, but are never hosted. */
public record SnapshotEntry(Snapshot snapshot, TableShape layout) {}
