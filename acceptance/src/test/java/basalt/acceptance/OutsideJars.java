package basalt.acceptance;

import basalt.bench.peer.Checkout;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Runs programs on jars that this build does not depend on. */
final class OutsideJars {
  /** The property that turns on the tests whose programs are large downloads. */
  static final String APPLICATIONS = "applications";

  private static final List<String> OPEN_PACKAGES =
      List.of(
          "java.nio",
          "java.lang",
          "java.lang.invoke",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  private OutsideJars() {}

  /** Has Maven fetch what a pom depends on, once for each name, and returns the class path. */
  static String resolve(String name, String pom, String... options) throws Exception {
    Path list = Checkout.file("acceptance/target/" + name + ".classpath");
    if (!Files.exists(list)) {
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                  "-B",
                  "-q",
                  "-f",
                  Checkout.file(pom).toString(),
                  "-Dmdep.outputFile=" + list,
                  "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"));
      command.addAll(List.of(options));
      Program.succeed(new ProcessBuilder(command));
    }
    return Files.readString(list);
  }

  static String ofHbase(String artifact, String version) throws Exception {
    return resolve(
        artifact + "-" + version,
        "acceptance/client-pom.xml",
        "-Dclient.artifact=" + artifact,
        "-Dclient.version=" + version);
  }

  static String ofApplication(String profile) throws Exception {
    return resolve(profile, "acceptance/applications/pom.xml", "-P" + profile);
  }

  /** Compiles a program of {@code acceptance/applications}. The folder is on its class path. */
  static ProcessBuilder application(
      String profile, String program, Path scratch, String... arguments) throws Exception {
    String jars = ofApplication(profile);
    compile(program, jars, scratch);
    ProcessBuilder command =
        java(
            scratch + File.pathSeparator + jars,
            "-Djava.io.tmpdir=" + scratch,
            "applications." + program);
    command.command().addAll(List.of(arguments));
    return command;
  }

  static void compile(String program, String jars, Path into) throws Exception {
    Program.succeed(
        Checkout.jdkTool("javac"),
        "-proc:none",
        "-cp",
        jars,
        "-d",
        into.toString(),
        Checkout.file("acceptance/applications/" + program + ".java").toString());
  }

  /** Writes the files from which Hadoop and HBase take their settings. */
  static void writeSite(Configuration site, Path folder) throws IOException {
    for (String name : List.of("core-site.xml", "hbase-site.xml")) {
      try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
        site.writeXml(out);
      }
    }
  }

  static ProcessBuilder java(String classpath, String... program) {
    List<String> command =
        new ArrayList<>(
            List.of(Checkout.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-cp", classpath));
    OPEN_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(List.of(program));
    return new ProcessBuilder(command);
  }

  /** Returns the lines that a program starts with {@code "> "}, to tell them from its log. */
  static List<String> answersOf(ProcessBuilder command) throws Exception {
    return Program.succeed(command).lines().filter(line -> line.startsWith("> ")).toList();
  }
}
