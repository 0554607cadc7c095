package basalt.simulation.work;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import java.util.ArrayList;
import java.util.List;

/** Creates namespaces beside any workload, to show that no change of the catalog is taken back. */
public final class NamespaceMarks {
  private final List<String> acknowledged = new ArrayList<>();
  private int attempts;

  public void add(Admin admin) {
    String name = "n" + attempts++;
    admin.createNamespace(Namespace.of(name));
    acknowledged.add(name);
  }

  public void check(Admin admin) {
    List<String> lost = new ArrayList<>(acknowledged);
    admin.namespaces().forEach(namespace -> lost.remove(namespace.name()));
    assertThat(lost).as("acknowledged namespaces that are gone").isEmpty();
  }
}
