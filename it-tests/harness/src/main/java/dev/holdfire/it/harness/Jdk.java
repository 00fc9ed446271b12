package dev.holdfire.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A JDK that tests fork. */
public record Jdk(int version, Path home) {
  private static final int NEWEST = 25;
  private static final List<Jdk> ALL = find();

  /** The JDK that runs the build. */
  public static Jdk current() {
    return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
  }

  /**
   * The build's JDK. The matrix adds JDK 25, if JAVA25_HOME names it or it is installed beside
   * that.
   */
  public static List<Jdk> all() {
    return ALL;
  }

  private static List<Jdk> find() {
    List<Jdk> found = new ArrayList<>(List.of(current()));
    if (Boolean.getBoolean("it.all-jdks") && current().version() != NEWEST) {
      Optional.ofNullable(System.getenv("JAVA25_HOME"))
          .map(Path::of)
          .or(Jdk::newestBesideCurrent)
          .ifPresent(home -> found.add(new Jdk(NEWEST, home)));
    }
    return List.copyOf(found);
  }

  private static Optional<Path> newestBesideCurrent() {
    try (Stream<Path> homes = Files.list(current().home().getParent())) {
      for (Path home : homes.sorted().toList()) {
        Path release = home.resolve("release");
        if (Files.isRegularFile(release)
            && Files.readString(release).contains("JAVA_VERSION=\"" + NEWEST)) {
          return Optional.of(home);
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "JDK " + version;
  }
}
