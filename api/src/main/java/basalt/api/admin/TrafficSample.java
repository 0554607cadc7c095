package basalt.api.admin;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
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
    UntaggedWriter out = new UntaggedWriter();
    Map<RegionInfo, Integer> numbers = new HashMap<>();
    for (TrafficSample sample : samples) {
      RegionInfo region = sample.region;
      out.putInt(numbers.getOrDefault(region, numbers.size()));
      if (numbers.putIfAbsent(region, numbers.size()) == null) {
        out.putShortText(region.table().toString());
        out.putKey(region.range().start()).putKey(region.range().end()).putLongs(region.id());
        out.putShort(region.bucket().index()).putShort(region.bucket().count());
      }
      out.putKey(sample.key).putLongs(sample.ageMillis).putBoolean(sample.isWrite);
      out.putLongs(sample.bytes, sample.weight);
    }
    return out.toBytes();
  }

  public static List<TrafficSample> decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded, () -> "A sample of traffic is malformed.", TrafficSample::read);
  }

  private static List<TrafficSample> read(UntaggedReader in) {
    List<TrafficSample> samples = new ArrayList<>();
    List<RegionInfo> regions = new ArrayList<>();
    while (in.hasMore()) {
      int number = in.getInt();
      if (number == regions.size()) {
        regions.add(
            new RegionInfo(
                TableName.of(in.getShortText()),
                new KeyRange(in.getKey(), in.getKey()),
                in.getLong(),
                new Bucket(in.getShort(), in.getShort())));
      }
      samples.add(
          new TrafficSample(
              regions.get(number),
              in.getKey(),
              in.getLong(),
              in.getBoolean(),
              in.getLong(),
              in.getLong()));
    }
    return samples;
  }
}
