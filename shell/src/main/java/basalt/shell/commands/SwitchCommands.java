package basalt.shell.commands;

import basalt.api.admin.Switch;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.stream.Stream;

/** Turning background work on and off. */
final class SwitchCommands {
  private SwitchCommands() {}

  static void addTo(Commands commands) {
    addPair(
        commands,
        "balance_switch",
        "balancer_enabled",
        Switch.BALANCER,
        "Previous balancer state : ");
    addPair(
        commands,
        "snapshot_cleanup_switch",
        "snapshot_cleanup_enabled",
        Switch.SNAPSHOT_CLEANUP,
        "Previous snapshot cleanup state : ");
    addPair(commands, "normalizer_switch", "normalizer_enabled", Switch.NORMALIZER, "");
    addPair(
        commands, "catalogjanitor_switch", "catalogjanitor_enabled", Switch.CATALOG_JANITOR, "");
    addPair(commands, "cleaner_chore_switch", "cleaner_chore_enabled", Switch.CLEANER, "");
    commands.add("compaction_switch", call -> set(call, Switch.COMPACTION, ""));
    commands.add("splitormerge_switch", call -> set(call, splitOrMerge(call), ""));
    commands.add(
        "splitormerge_enabled", call -> call.answer(call.admin().isOn(splitOrMerge(call))));
    commands.addAction("cleaner_chore_run", call -> call.admin().sweep());
  }

  private static void addPair(
      Commands commands, String setter, String getter, Switch which, String label) {
    commands.add(setter, call -> set(call, which, label));
    commands.add(getter, call -> call.answer(call.admin().isOn(which)));
  }

  private static ScriptValue set(Invocation call, Switch which, String label) {
    boolean previous = call.admin().setSwitch(which, call.last("true or false").flag());
    call.out().line(label + previous);
    return ScriptValue.of(previous);
  }

  private static Switch splitOrMerge(Invocation call) {
    Argument type = call.next("'SPLIT' or 'MERGE'");
    return Stream.of(Switch.SPLIT, Switch.MERGE)
        .filter(which -> which.name().equalsIgnoreCase(type.text()))
        .findFirst()
        .orElseThrow(() -> type.expected("'SPLIT' or 'MERGE'"));
  }
}
