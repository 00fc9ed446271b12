package dev.holdfire.agent.weave.hook;

import dev.holdfire.agent.engine.signal.LazyType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The lazy types that tools may return. */
public final class LazyTypes {
  private static volatile List<Support> supported = List.of();
  private static volatile @Nullable Class<? extends SuspendFunctions> suspendFunctions;

  /**
   * One lazy type, by its binary name.
   *
   * @param adapters an enum of {@link LazyType}s, in a {@link BesideLibrary} package
   */
  public record Support(String type, Class<? extends LazyType> adapters, String constant) {}

  private LazyTypes() {}

  /** Called once, before any class is woven. A type comes before those that it implements. */
  public static void support(List<Support> types) {
    supported = List.copyOf(types);
  }

  /** The adapter is an enum with one constant, in a {@link BesideLibrary} package. */
  public static void supportSuspendFunctions(Class<? extends SuspendFunctions> adapter) {
    suspendFunctions = adapter;
  }

  public static Class<? extends SuspendFunctions> suspendFunctions() {
    return Objects.requireNonNull(suspendFunctions);
  }

  /** Whether a tool may be declared to return exactly this type. */
  public static boolean isSupported(String type) {
    return supported.stream().anyMatch(support -> support.type.equals(type));
  }

  public static List<Support> supported() {
    return supported;
  }
}
