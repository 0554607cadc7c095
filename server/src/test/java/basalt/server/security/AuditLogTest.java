package basalt.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.runtime.NodeRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
  @TempDir Path folder;

  @Test
  void usersTextStaysInsideItsField() throws IOException {
    try (AuditLog log = AuditLog.open(NodeRuntime.system(), folder.resolve("audit.log"))) {
      log.note("eve", "drop \"x\"\n{", AuditLog.Outcome.DENIED, "\\");
    }
    assertThat(Files.readAllLines(folder.resolve("audit.log")))
        .singleElement()
        .asString()
        .endsWith(
            "\"action\":\"drop"
                + " \\u0022x\\u0022\\u000a{\",\"outcome\":\"denied\",\"detail\":\"\\u005c\"}");
  }

  @Test
  void eachDenialOfAFloodIsWrittenOrCounted() throws IOException {
    try (AuditLog log = AuditLog.open(NodeRuntime.system(), folder.resolve("audit.log"))) {
      IntStream.range(0, 5000)
          .forEach(i -> log.noteSoon("eve", "read", AuditLog.Outcome.DENIED, ""));
    }
    assertThat(
            Files.readAllLines(folder.resolve("audit.log")).stream()
                .mapToInt(
                    line ->
                        line.contains("left out")
                            ? Integer.parseInt(line.replaceAll(".*\"(\\d+) denials.*", "$1"))
                            : 1)
                .sum())
        .isEqualTo(5000);
  }

  @Test
  void nineFullFilesAreKept() throws IOException {
    try (AuditLog log = new AuditLog(NodeRuntime.system(), folder.resolve("audit.log"), 1)) {
      IntStream.range(0, 12).forEach(i -> log.note("root", "step " + i, AuditLog.Outcome.DONE, ""));
    }
    assertThat(folder.toFile().list()).hasSize(9);
    assertThat(folder.resolve("audit.log.1")).content().contains("step 11");
    assertThat(folder.resolve("audit.log.9")).content().contains("step 3");
  }
}
