package basalt.server.extension;

import basalt.api.ErrorCode;
import basalt.api.extension.Coprocessor;
import basalt.api.extension.Endpoint;
import basalt.api.extension.FilterFactory;
import basalt.api.extension.Observer;
import basalt.api.schema.CoprocessorSpec;
import basalt.server.data.AllowedFolder;
import basalt.storage.io.Disk;
import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The one folder from which coprocessors are loaded. */
public final class JarFolder {
  private static final String HDFS = "hdfs://";

  private final Disk data;
  private final String folder;

  /** Takes a local folder, one on the data's HDFS, or an empty one for the default. */
  public JarFolder(Disk data, String folder) {
    this.data = data;
    this.folder = folder.isEmpty() ? data.describe("coprocessors") : folder;
  }

  /** Makes an instance, in a class loader of its own. It runs the class's code. */
  Coprocessor instantiate(CoprocessorSpec spec) throws ReflectiveOperationException {
    Class<?> type;
    try {
      type = open(spec.jar()).loadClass(spec.className());
    } catch (ClassNotFoundException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Jar %.200s has no class '%.200s'.", spec.jar(), spec.className());
    } catch (NoClassDefFoundError e) {
      if (isOfHbase(String.valueOf(e.getMessage()).replace('/', '.'))) {
        throw CoprocessorSpec.builtForHbase(spec.className());
      }
      throw e;
    }
    if (Stream.of(Observer.class, Endpoint.class, FilterFactory.class)
        .noneMatch(role -> role.isAssignableFrom(type))) {
      throw extendsHbase(type)
          ? CoprocessorSpec.builtForHbase(spec.className())
          : ErrorCode.INVALID_ARGUMENT.exception(
              "Class %s is no Observer, Endpoint or FilterFactory of basalt.api.extension.",
              spec.className());
    }
    Thread.currentThread().setContextClassLoader(type.getClassLoader());
    return type.asSubclass(Coprocessor.class).getConstructor().newInstance();
  }

  private static boolean isOfHbase(String className) {
    return className.startsWith("org.apache.hadoop.hbase.");
  }

  private static boolean extendsHbase(Class<?> type) {
    return isOfHbase(type.getName())
        || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .anyMatch(JarFolder::extendsHbase);
  }

  private JarLoader open(String jar) {
    String location = jar.startsWith("/") || jar.contains(":") ? jar : folder + "/" + jar;
    try {
      AllowedFolder allowed = allowedFolder();
      String path =
          allowed
              .resolve(location)
              .orElseThrow(
                  () ->
                      ErrorCode.INVALID_ARGUMENT.exception(
                          "Coprocessors are loaded only from %s, and %.200s is not in it. Move the"
                              + " jar, or change the setting coprocessor.folder.",
                          folder, jar));
      try (Disk.Reader file = allowed.disk().open(path)) {
        if (file.size() > JarLoader.MAX_BYTES) {
          throw new IOException("it is larger than 128 MB, or an eighth of the heap.");
        }
        byte[] bytes = new byte[(int) file.size()];
        file.read(0, bytes, 0, bytes.length);
        return new JarLoader(jar, bytes);
      }
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Cannot load %.300s: %s",
          location, e instanceof NoSuchFileException ? "there is no such file." : e.getMessage());
    }
  }

  private AllowedFolder allowedFolder() throws IOException {
    if (folder.startsWith(HDFS) && !data.isShared()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The setting coprocessor.folder is on HDFS, but this server's data is not.");
    }
    return new AllowedFolder(
        folder.startsWith(HDFS) ? data : LocalDisk.view(Path.of(folder)), folder);
  }
}
