package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whom some work is done for: the scope that the application opened, or else what the sources of
 * {@code scope-from} named. Each tool takes from it what its own setting asks for.
 */
public final class Caller {
  public static final Caller NOBODY = new Caller("", Map.of());

  private final String openedScope;
  private final Map<ScopeFrom, Reading> readings;
  private final boolean isFromThread;

  /**
   * What one source named.
   *
   * @param name gives null while the name is not known
   * @param leftover another name that the thread had when it took this work over. It comes from
   *     earlier work or from the thread's creator, and does not count until it is set again
   * @param stamp tells that leftover from the same name set anew
   */
  record Reading(
      Supplier<@Nullable String> name,
      @Nullable String leftover,
      @Nullable WeakReference<@Nullable Object> stamp) {
    static Reading of(String name) {
      return new Reading(() -> name, null, null);
    }

    boolean takesForLeftover(String found, @Nullable Object foundStamp) {
      return found.equals(leftover) && stamp != null && stamp.refersTo(foundStamp);
    }
  }

  private Caller(String openedScope, Map<ScopeFrom, Reading> readings) {
    this.openedScope = openedScope;
    this.readings = readings;
    boolean anyFromThread = false;
    for (ScopeFrom from : readings.keySet()) {
      anyFromThread |=
          from.source() == ScopeFrom.Source.PRINCIPAL || from.source() == ScopeFrom.Source.MDC;
    }
    this.isFromThread = anyFromThread;
  }

  public static Caller inScope(String scope) {
    return new Caller(scope, Map.of());
  }

  /** The scope of a tool with this setting. It is empty for the default scope. */
  public String scopeFor(ScopeFrom from) {
    String name = hasOpenedScope() || !from.givesScope() ? null : nameFrom(from);
    return name != null ? name : openedScope;
  }

  /** Whether a tool with this setting tells signed-in users apart. A scope replaces that. */
  public boolean tellsUsersApart(ScopeFrom from) {
    return from.source() != ScopeFrom.Source.NONE && scopeFor(from).isEmpty();
  }

  /** The fingerprint of the user that a tool with this setting goes by, if there is one. */
  public long userFor(ScopeFrom from) {
    String name =
        readings.isEmpty() || !tellsUsersApart(from) ? null : nameFrom(ScopeFrom.PRINCIPAL);
    return name == null ? Origin.NO_USER : Digest.of(name).first() | 1;
  }

  /** The name of the signed-in user, whether or not any tool goes by it. */
  public @Nullable String userName() {
    return readings.isEmpty() ? null : nameFrom(ScopeFrom.PRINCIPAL);
  }

  /** Adds what a source names, unless an outer frame has decided that already. */
  public Caller withDefault(ScopeFrom from, @Nullable String name) {
    return name == null || hasOpenedScope() || readings.containsKey(from)
        ? this
        : with(from, Reading.of(name));
  }

  /** The same with the names that it has now, and so with nothing of the request that gave them. */
  public Caller frozen() {
    Caller frozen = inScope(openedScope);
    for (ScopeFrom from : readings.keySet()) {
      frozen = frozen.withDefault(from, nameFrom(from));
    }
    return frozen;
  }

  /** This caller, with whatever it leaves open taken from another. */
  public Caller over(Caller other) {
    if (hasOpenedScope() || other == NOBODY || other == this) {
      return this;
    }
    if (readings.isEmpty() || other.hasOpenedScope()) {
      return other;
    }
    Map<ScopeFrom, Reading> both = new HashMap<>(other.readings);
    both.putAll(readings);
    return new Caller("", Map.copyOf(both));
  }

  /** Whether every source that names somebody for the other names the same for this one. */
  boolean namesTheSameAs(Caller other) {
    return this == other
        || (openedScope.equals(other.openedScope)
            && other.readings.keySet().stream()
                .allMatch(from -> Objects.equals(nameFrom(from), other.nameFrom(from))));
  }

  boolean hasOpenedScope() {
    return !openedScope.isEmpty();
  }

  /** Whether any of it was read from a thread, so that another thread may name somebody else. */
  public boolean isFromThread() {
    return isFromThread;
  }

  @Nullable Reading readingFrom(ScopeFrom from) {
    return readings.get(from);
  }

  public @Nullable String nameFrom(ScopeFrom from) {
    Reading reading = readings.get(from);
    return reading == null ? null : reading.name.get();
  }

  Caller with(ScopeFrom from, Reading reading) {
    if (readings.isEmpty()) {
      return new Caller(openedScope, Map.of(from, reading));
    }
    Map<ScopeFrom, Reading> more = new HashMap<>(readings);
    more.put(from, reading);
    return new Caller(openedScope, Map.copyOf(more));
  }
}
