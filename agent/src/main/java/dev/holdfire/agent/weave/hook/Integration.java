package dev.holdfire.agent.weave.hook;

import dev.holdfire.agent.config.IntegrationName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.description.type.TypeDescription;

/**
 * Support for one library. In each class loader, the integrations of one {@link #library} are woven
 * whole, or else left out and reported once as not protected.
 *
 * <p>They are woven if every hook finds its place, and the library has every symbol that the advice
 * uses. A hooked class may be absent along with its whole package, which is then taken for a jar
 * that the application does not have.
 */
public interface Integration {
  /** The setting that switches it off, which is the same for all integrations of one library. */
  IntegrationName name();

  /** As the log names it. */
  String library();

  List<Hook> hooks();

  /** Hooks in classes that are known by the API that they implement, and not by name. */
  default List<Implementations> implementations() {
    return List.of();
  }

  /**
   * Hooks for every class that directly extends or implements the hook's type, where it declares
   * such a method. Nothing checks their symbols, so their advice must use none of the library's.
   */
  default List<Hook.Around> hooksOnSubtypes() {
    return List.of();
  }

  /** Hooked classes that only some supported versions have. Where they exist, their hooks count. */
  default Set<String> optionalTypes() {
    return Set.of();
  }

  /** False for a version of the class that is another integration's, or needs no hook. */
  default boolean appliesTo(TypeDescription hooked) {
    return true;
  }

  /** True if it only serves other integrations and repeats no call, so that scan leaves it out. */
  default boolean isAuxiliary() {
    return false;
  }

  /** What its {@link Hook.InJdk} advice calls, by name. */
  default Map<String, Hook.Handler> handlers() {
    return Map.of();
  }
}
