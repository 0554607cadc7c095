package basalt.storage.transaction;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.storage.index.Claim;
import java.util.List;

/**
 * A region's answer when it has made an intent.
 *
 * @param earliest the commit must take at least this point
 * @param claims what must be found to be unique before it commits
 */
public record Prepared(CommitPoint earliest, List<Claim> claims) {
  public Bytes encode() {
    UntaggedWriter out = new UntaggedWriter().putBytes(earliest.encode());
    return out.putList(
            claims,
            one ->
                out.putText(one.table().toString())
                    .putLongs(one.index())
                    .putText(one.indexName())
                    .putBytes(one.key()))
        .toBytes();
  }

  public static Prepared decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded,
        () -> "A region's answer to a commit is malformed.",
        in ->
            new Prepared(
                CommitPoint.decode(in.getBytes()),
                in.getList(
                    () ->
                        new Claim(
                            TableName.of(in.getText()),
                            in.getLong(),
                            in.getText(),
                            in.getBytes()))));
  }
}
