package basalt.api.admin;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One request that a node picked at random: a get, a write or a page of a scan. Summing weights
 * over keys and time gives a heat map.
 *
 * @param region the one that served it, which may since have split, merged or moved
 * @param key its row, or where a page ended; cut to {@link #MAX_KEY_BYTES}
 * @param ageMillis how long before the question it came, so that no two clocks need agree
 * @param bytes what it read or wrote
 * @param weight how many such requests it stands for
 */
public record TrafficSample(
    RegionInfo region, Bytes key, long ageMillis, boolean isWrite, long bytes, long weight) {
  public static final int MAX_KEY_BYTES = 256;

  /** Returns samples as they travel. Each region goes once. */
  public static Bytes encode(List<TrafficSample> samples) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Map<RegionInfo, Integer> numbers = new HashMap<>();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (TrafficSample sample : samples) {
        RegionInfo region = sample.region;
        out.writeInt(numbers.getOrDefault(region, numbers.size()));
        if (numbers.putIfAbsent(region, numbers.size()) == null) {
          out.writeUTF(region.table().toString());
          write(out, region.range().start());
          write(out, region.range().end());
          out.writeLong(region.id());
          out.writeShort(region.bucket().index());
          out.writeShort(region.bucket().count());
        }
        write(out, sample.key);
        out.writeLong(sample.ageMillis);
        out.writeBoolean(sample.isWrite);
        out.writeLong(sample.bytes);
        out.writeLong(sample.weight);
      }
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return Bytes.wrap(bytes.toByteArray());
  }

  public static List<TrafficSample> decode(Bytes encoded) {
    List<TrafficSample> samples = new ArrayList<>();
    List<RegionInfo> regions = new ArrayList<>();
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(encoded.array()))) {
      while (in.available() > 0) {
        int number = in.readInt();
        if (number == regions.size()) {
          regions.add(
              new RegionInfo(
                  TableName.of(in.readUTF()),
                  new KeyRange(read(in), read(in)),
                  in.readLong(),
                  new Bucket(in.readShort(), in.readShort())));
        }
        samples.add(
            new TrafficSample(
                regions.get(number),
                read(in),
                in.readLong(),
                in.readBoolean(),
                in.readLong(),
                in.readLong()));
      }
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
    return samples;
  }

  private static void write(DataOutputStream out, Bytes key) throws IOException {
    out.writeShort(key.length());
    out.write(key.array());
  }

  private static Bytes read(DataInputStream in) throws IOException {
    return Bytes.wrap(in.readNBytes(in.readUnsignedShort()));
  }
}
