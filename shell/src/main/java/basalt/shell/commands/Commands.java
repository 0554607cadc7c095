package basalt.shell.commands;

import static basalt.shell.language.ScriptValue.Nil.NIL;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Spelling;
import basalt.shell.language.Argument;
import basalt.shell.language.Position;
import basalt.shell.language.ScriptValue;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Every command by name. {@code help.txt} describes them. */
public final class Commands {
  private static final Pattern LACKING =
      Pattern.compile(
          "processlist|normalize|is_in_maintenance_mode|close_region|zk_dump|(wal|hlog)_roll|hbck_chore_run|catalogjanitor_run|trace|rit|clear_(compaction_queues|block_cache)|stop_(master|regionserver)|get_balancer_\\w+|list_(procedures|locks)|update_(all_)?config|\\w*_(deadservers|responses|peer_modification|peer_sync|sync_replication|quotas?|rsgroups?|labels|auths)(_\\w+)?");

  private final Map<String, Function<Invocation, ScriptValue>> byName = new TreeMap<>();

  public Commands() {
    GeneralCommands.addTo(this);
    TableCommands.addTo(this);
    new ReadCommands().addTo(this);
    WriteCommands.addTo(this);
    IndexCommands.addTo(this);
    NamespaceCommands.addTo(this);
    SnapshotCommands.addTo(this);
    PlacementCommands.addTo(this);
    RegionCommands.addTo(this);
    SwitchCommands.addTo(this);
    AccessCommands.addTo(this);
    QuotaCommands.addTo(this);
    PeerCommands.addTo(this);
    ShellTransaction.addTo(this);
    add("hotspots", Hotspots::show);
  }

  void add(String name, Function<Invocation, ScriptValue> command) {
    byName.put(name, command);
  }

  /** Adds a command that has no result. */
  void addAction(String name, Consumer<Invocation> command) {
    add(
        name,
        call -> {
          command.accept(call);
          return NIL;
        });
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** Runs a command and shows its result. A failure points at the argument most likely at fault. */
  public ScriptValue run(
      String name, List<Argument> arguments, Position position, ShellContext session) {
    Function<Invocation, ScriptValue> command = byName.get(name);
    if (command == null && LACKING.matcher(name).matches()) {
      throw position.error(
          name
              + " is a command of HBase for something that Basalt does not have. See"
              + " docs/compatibility.md.");
    }
    if (command == null) {
      throw position.error(
          Bytes.of(name).brief()
              + " is not a command or a variable, and this shell runs no other Ruby."
              + Spelling.hint(name, names())
              + " Strings need quotes; help lists the commands.");
    }
    Invocation call = new Invocation(name, arguments, position, session);
    long start = System.nanoTime();
    try {
      ScriptValue result = command.apply(call);
      session.printer().finish(name, result, System.nanoTime() - start);
      return result;
    } catch (BasaltException e) {
      throw Diagnosis.of(e, call, arguments);
    }
  }
}
