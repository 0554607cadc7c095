package basalt.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.api.ErrorCode;
import basalt.server.security.Authority;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code basalt secure}. */
@Command(
    name = "secure",
    description =
        "Makes the certificates, the settings and the first admin for a server or a small cluster."
            + " Run again, it makes keys for more users, or a new one for the nodes.")
final class SecureCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "DIR",
      description = "The folder for the keys. It is created if it is missing.")
  Path folder = Path.of("");

  @Option(
      names = "--hosts",
      paramLabel = "HOST",
      split = ",",
      description = "The names and addresses by which the nodes are reached, besides localhost.")
  List<String> hosts = new ArrayList<>();

  @Option(names = "--admin", paramLabel = "NAME", description = "The first admin. Default: admin")
  @Nullable String admin;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      split = ",",
      description = "Makes a key and a login file for a user.")
  List<String> users = new ArrayList<>();

  @Spec @Nullable CommandSpec command;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    Authority authority = new Authority(folder);
    if (!authority.exists()) {
      String first = requireNonNullElse(admin, "admin");
      authority.create(hosts, first);
      out.println(
          "Start each node with:  basalt server --config "
              + folder.resolve(Authority.SERVER_SETTINGS));
      out.println("Connect as the admin:  basalt shell --login " + authority.loginOf(first));
      out.println(
          "A node needs only server.properties, node.pem and ca.pem. Keep ca-key.pem from"
              + " everyone.");
    } else if (admin != null || (hosts.isEmpty() && users.isEmpty())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s has its authority and first admin already. Give --user, or --hosts to renew the"
              + " nodes' key.",
          folder);
    } else if (!hosts.isEmpty()) {
      authority.renewNodes(hosts);
      out.println("Copy node.pem to each node, and restart them one by one.");
    }
    for (String user : users) {
      out.printf(
          "%s needs %s, with %s.pem and ca.pem beside it.%n", user, authority.addUser(user), user);
    }
    out.flush();
    return 0;
  }
}
