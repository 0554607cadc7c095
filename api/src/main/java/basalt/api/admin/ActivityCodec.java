package basalt.api.admin;

import basalt.api.TableName;
import basalt.api.admin.Activity.Backup;
import basalt.api.admin.Activity.Conflict;
import basalt.api.admin.Activity.Query;
import basalt.api.admin.Activity.Rate;
import basalt.api.admin.Activity.StreamReader;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;

/** {@link Activity} as it travels within a status: each record's fields in order. */
final class ActivityCodec {
  private ActivityCodec() {}

  static void write(UntaggedWriter out, Activity activity) {
    out.putList(
        activity.rates(),
        rate ->
            out.putText(rate.table().toString())
                .putLongs(rate.region())
                .putDouble(rate.readsPerSecond())
                .putDouble(rate.writesPerSecond()));
    out.putList(activity.closedRegions(), region -> NodeStatusCodec.write(out, region));
    out.putList(
        activity.queries(),
        query ->
            out.putLongs(query.id())
                .putText(query.user())
                .putText(query.client())
                .putText(query.sql())
                .putLongs(query.ageMillis(), query.rows())
                .putBoolean(query.isCancelled()));
    out.putList(
        activity.conflicts(),
        conflict ->
            out.putText(conflict.user())
                .putText(conflict.table().toString())
                .putText(conflict.reason())
                .putLongs(conflict.count(), conflict.ageMillis()));
    out.putList(
        activity.streamReaders(),
        reader ->
            out.putText(reader.user())
                .putText(reader.table().toString())
                .putLongs(reader.lagMillis(), reader.changes(), reader.idleMillis()));
    out.putList(
        activity.backups(),
        backup ->
            out.putEnum(backup.kind())
                .putText(backup.user())
                .putText(backup.snapshot())
                .putText(backup.table())
                .putLongs(backup.totalBytes(), backup.copiedBytes())
                .putLongs(backup.ageMillis(), backup.idleMillis()));
  }

  static Activity read(UntaggedReader in) {
    return new Activity(
        in.getList(() -> new Rate(table(in), in.getLong(), in.getDouble(), in.getDouble())),
        in.getList(() -> NodeStatusCodec.region(in)),
        in.getList(() -> query(in)),
        in.getList(
            () -> new Conflict(in.getText(), table(in), in.getText(), in.getLong(), in.getLong())),
        in.getList(
            () ->
                new StreamReader(
                    in.getText(), table(in), in.getLong(), in.getLong(), in.getLong())),
        in.getList(() -> backup(in)));
  }

  private static TableName table(UntaggedReader in) {
    return TableName.of(in.getText());
  }

  private static Query query(UntaggedReader in) {
    return new Query(
        in.getLong(),
        in.getText(),
        in.getText(),
        in.getText(),
        in.getLong(),
        in.getLong(),
        in.getBoolean());
  }

  private static Backup backup(UntaggedReader in) {
    return new Backup(
        in.getEnum(Backup.Kind.class),
        in.getText(),
        in.getText(),
        in.getText(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong());
  }
}
