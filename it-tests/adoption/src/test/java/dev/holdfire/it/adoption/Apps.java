package dev.holdfire.it.adoption;

import dev.holdfire.it.adoption.cached.Warehouse;
import dev.holdfire.it.adoption.shop.Shop;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.logging.Log;
import org.springframework.core.NestedRuntimeException;
import org.springframework.retry.support.RetryTemplate;

/** Packs and runs the applications of these tests, and the command line. */
final class Apps {
  static final String SHOP = Shop.class.getPackageName();
  static final String UNGUARDED = "tickets=5 lookUps=5 mails=5 IllegalStateException";

  private Apps() {}

  static Jvm.Result holdfire(Jdk jdk, Object... arguments) throws Exception {
    return Jvm.on(jdk)
        .options("-jar", Jvm.AGENT.toString())
        .launch(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
  }

  static Jvm.Result holdfire(String command, Object... arguments) throws Exception {
    return holdfire(
        Jdk.current(), Stream.concat(Stream.of(command), Stream.of(arguments)).toArray());
  }

  /** With no Holdfire jar on its class path. */
  static Jvm.Result runShop(Jvm jvm) throws Exception {
    String classPath =
        Stream.concat(Stream.of(home(Shop.class)), shopLibraries().stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return jvm.launch("-cp", classPath, Shop.class.getName()).succeeded();
  }

  /** Packs it, since a cache of classes takes them only from jars, and returns its class path. */
  static String warehouse(Path folder) throws IOException {
    Path app = zip(folder.resolve("warehouse.jar"), packageOf(Warehouse.class, ""));
    return Stream.concat(Stream.of(app, Jvm.ANNOTATIONS), shopLibraries().stream())
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  static Jvm.Result runWarehouse(Jvm jvm, String classPath) throws Exception {
    return jvm.launch("-cp", classPath, Warehouse.class.getName()).succeeded();
  }

  static List<Path> shopLibraries() {
    return Stream.of(
            RetryTemplate.class,
            NestedRuntimeException.class,
            Log.class,
            dev.langchain4j.agent.tool.Tool.class)
        .map(Apps::home)
        .toList();
  }

  /** The jar or folder that a class comes from. */
  static Path home(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The class files of one package, by their path in a jar. */
  static Map<String, byte[]> packageOf(Class<?> type, String prefix) throws IOException {
    String folder = type.getPackageName().replace('.', '/');
    Map<String, byte[]> entries = new LinkedHashMap<>();
    try (Stream<Path> files = Files.list(home(type).resolve(folder))) {
      for (Path file : files.sorted().toList()) {
        entries.put(prefix + folder + "/" + file.getFileName(), Files.readAllBytes(file));
      }
    }
    return entries;
  }

  static Path zip(Path file, Map<String, byte[]> entries) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return file;
  }
}
