package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.TrafficSample;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.storage.io.ManualClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrafficSamplerTest {
  private static final RegionInfo REGION =
      new RegionInfo(TableName.of("t"), KeyRange.ALL, 2, new Bucket(255, 256));

  @Test
  void estimatesAnHourOfTrafficFromABoundedSample() {
    ManualClock clock = new ManualClock();
    TrafficSampler sampler = new TrafficSampler(NodeRuntime.of(clock, Randomness.seeded(1)), true);
    Bytes key = Bytes.wrap(new byte[1000]);
    for (int second = 0; second < 4000; second++) {
      for (int i = 0; i < 2000; i++) {
        if (sampler.picks()) {
          sampler.add(REGION, key, i % 4 == 0, 10);
        }
      }
      clock.advance(1000);
    }
    List<TrafficSample> hour = sampler.last(Duration.ofDays(1));
    assertThat(hour)
        .hasSizeLessThan(75_000)
        .allMatch(sample -> sample.key().length() == TrafficSample.MAX_KEY_BYTES);
    assertThat(hour.stream().mapToLong(TrafficSample::weight).sum())
        .isCloseTo(7_200_000, within(400_000L));
    List<TrafficSample> minute = sampler.last(Duration.ofMinutes(1));
    assertThat(
            minute.stream().filter(TrafficSample::isWrite).mapToLong(TrafficSample::weight).sum())
        .isCloseTo(30_000, within(4000L));
    assertThat(TrafficSample.decode(TrafficSample.encode(minute))).isEqualTo(minute);
  }
}
