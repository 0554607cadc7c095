package basalt.api.codec;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Account;
import basalt.api.access.Action;
import basalt.api.access.CertificateId;
import basalt.api.access.Grant;
import basalt.api.access.Policy;
import basalt.api.access.PolicyChange;
import basalt.api.access.Quota;
import basalt.api.access.Scope;
import basalt.api.access.Secrets;
import basalt.api.access.TokenKey;
import basalt.api.admin.Activity;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.ServerName;
import basalt.api.admin.TrafficSample;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.replication.Feed;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Values of each kind that travels, the same for the same seed. */
record RandomValues(Random random) {
  Policy policy() {
    return new Policy(
        some(this::grant),
        some(this::quota),
        some(() -> new Account(name(), text(), text(), some(this::name))),
        Set.of(),
        List.of());
  }

  /** One with the parts that earlier releases lack. */
  Policy policyWithKeys() {
    return Policy.EMPTY
        .withRevoked(Set.of(new CertificateId(text(), BigInteger.valueOf(number()))))
        .withTokenKeys(
            some(() -> new TokenKey(random.nextInt(), bytes(), number(), Set.of(name()))));
  }

  PolicyChange change() {
    return switch (random.nextInt(8)) {
      case 0 -> new PolicyChange.Give(grant(), random.nextBoolean());
      case 1 -> new PolicyChange.Revoke(grant());
      case 2 -> new PolicyChange.Limit(quota());
      case 3 ->
          new PolicyChange.Unlimit(name(), Scope.of(table()), Set.of(any(Quota.Kind.values())));
      case 4 -> new PolicyChange.SetPassword(name(), "");
      case 5 -> new PolicyChange.SetToken(name(), Secrets.hashToken(text()));
      case 6 -> new PolicyChange.SetGroups(name(), some(this::name));
      default -> new PolicyChange.DropUser(name());
    };
  }

  /** Returns them with only what the first release had. */
  List<NodeStatus> statuses() {
    return some(
        () ->
            new NodeStatus(
                new ServerName(name(), random.nextInt(65536), number()),
                random.nextBoolean(),
                Map.of(
                    any(
                        Arrays.copyOf(
                            NodeStatus.Figure.values(),
                            NodeStatus.Figure.DAMAGED_FILES.ordinal() + 1)),
                    number()),
                some(() -> new NodeStatus.Latency(operation(), some(this::number), number())),
                some(
                    () ->
                        new NodeStatus.Region(
                            table(), number(), number(), number(), some(this::family))),
                some(
                    () ->
                        new NodeStatus.Task(
                            any(NodeStatus.Task.Kind.values()),
                            text(),
                            number(),
                            random.nextDouble())),
                some(
                    () ->
                        new NodeStatus.SlowRequest(
                            operation(), table(), bytes(), number(), number(), number())),
                List.of(),
                Activity.NONE,
                some(this::text)));
  }

  Activity activity() {
    return new Activity(
        some(() -> new Activity.Rate(table(), number(), random.nextDouble(), random.nextDouble())),
        some(
            () -> new NodeStatus.Region(table(), number(), number(), number(), some(this::family))),
        some(
            () ->
                new Activity.Query(
                    number(), name(), text(), text(), number(), number(), random.nextBoolean())),
        some(() -> new Activity.Conflict(name(), table(), text(), number(), number())),
        some(() -> new Activity.StreamReader(name(), table(), number(), number(), number())),
        some(
            () ->
                new Activity.Backup(
                    any(Activity.Backup.Kind.values()),
                    name(),
                    text(),
                    text(),
                    number(),
                    number(),
                    number(),
                    number())));
  }

  List<TrafficSample> samples() {
    RegionInfo[] regions = {region(), region()};
    return some(
        () ->
            new TrafficSample(
                any(regions), bytes(), number(), random.nextBoolean(), number(), number()));
  }

  IndexDefinition index() {
    return new IndexDefinition(
        number(),
        new IndexSchema(
            "i",
            some(this::part),
            some(this::column),
            random.nextBoolean(),
            random.nextBoolean(),
            false),
        random.nextBoolean()
            ? null
            : new IndexDefinition.Build(random.nextInt(), bytes(), random.nextDouble(), text()));
  }

  private IndexSchema.Part part() {
    return new IndexSchema.Part(
        random.nextBoolean()
            ? column()
            : new IndexSchema.KeyField(
                some(() -> new IndexSchema.FieldShape(random.nextInt(), random.nextBoolean()))),
        random.nextBoolean(),
        random.nextBoolean()
            ? IndexSchema.Form.AS_IT_IS
            : new IndexSchema.Form(random.nextBoolean(), random.nextBoolean(), random.nextInt()));
  }

  private IndexSchema.Column column() {
    return new IndexSchema.Column(bytes(), bytes());
  }

  private NodeStatus.Family family() {
    return new NodeStatus.Family(bytes(), number(), number(), number());
  }

  private NodeStatus.Operation operation() {
    return any(NodeStatus.Operation.values());
  }

  private RegionInfo region() {
    return new RegionInfo(
        table(), new KeyRange(bytes(), bytes()), number(), new Bucket(random.nextInt(256), 256));
  }

  private Grant grant() {
    return new Grant(
        name(), Scope.of(table(), Bytes.of(name()), bytes()), Set.of(any(Action.values())));
  }

  private Quota quota() {
    return new Quota(
        name(),
        Scope.of(table()),
        any(Quota.Kind.values()),
        1 + random.nextInt(1 << 30),
        any(TimeUnit.SECONDS, TimeUnit.DAYS));
  }

  private TableName table() {
    return new TableName(name(), name());
  }

  /** One is beyond U+FFFF, where the two ways to write text differ. */
  private String name() {
    return any("a", "é", "表", Character.toString(0x20000)) + random.nextInt(100);
  }

  private String text() {
    return String.join(" ", some(this::name));
  }

  private Bytes bytes() {
    byte[] bytes = new byte[any(0, 1, 5, 200)];
    random.nextBytes(bytes);
    return Bytes.wrap(bytes);
  }

  private long number() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private <T> List<T> some(Supplier<T> element) {
    return Stream.generate(element).limit(random.nextInt(4)).toList();
  }

  @SafeVarargs
  private <T> T any(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  List<Feed> feeds() {
    return some(
        () -> new Feed(name(), table(), number(), number(), number(), number(), number(), text()));
  }
}
