package dev.holdfire.agent.engine;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Takes the scope from a thread's principal or MDC. Whenever frames are captured the tenant is put
 * into one, so it reaches other threads as a scope that the application opened would.
 */
public final class Tenants {
  private static final List<WeakReference<TenantSource>> SOURCES = new CopyOnWriteArrayList<>();
  private static final Reading FRESH = new Reading(null, new WeakReference<>(null));

  private static volatile boolean hasSources;

  /**
   * Marks a scope that was read from a thread.
   *
   * @param leftover another tenant that the thread named when it took this work over. It comes from
   *     earlier work or from the thread's creator, and does not count until it is set again.
   */
  record Reading(@Nullable String leftover, WeakReference<@Nullable Object> stamp) {
    boolean hides(Found found) {
      return found.tenant.equals(leftover) && stamp.refersTo(found.stamp);
    }
  }

  private record Found(String tenant, @Nullable Object stamp) {}

  /** Closed from the start: it passes its scope on, and is in nobody's chain. */
  private static final class ThreadScope extends Frame {
    ThreadScope(@Nullable Frame parent, String tenant, Reading reading) {
      super(parent, tenant, reading, null);
      markClosed();
    }
  }

  private Tenants() {}

  /** The source is held weakly, so that its library can be unloaded. */
  public static void readFrom(TenantSource source) {
    SOURCES.removeIf(known -> known.refersTo(null));
    SOURCES.add(new WeakReference<>(source));
    hasSources = true;
  }

  static boolean hasSources() {
    return hasSources;
  }

  /** The thread's frame, under the thread's tenant unless the application has chosen a scope. */
  static @Nullable Frame around(@Nullable Frame frame, Strand here) {
    if (frame != null && frame.reading == null && !frame.scope.isEmpty()) {
      return frame;
    }
    Found found = read(here);
    boolean isLeftover =
        found != null && frame != null && frame.reading != null && frame.reading.hides(found);
    String tenant = found != null && !isLeftover ? found.tenant : here.startedFor();
    return tenant == null || (frame != null && frame.scope.equals(tenant))
        ? frame
        : new ThreadScope(frame, tenant, FRESH);
  }

  /** A captured frame, whose tenant is to win over one that this thread names already. */
  static Frame takenOver(Frame captured, Strand here) {
    Found found = read(here);
    return found == null || found.tenant.equals(captured.scope)
        ? captured
        : new ThreadScope(
            captured, captured.scope, new Reading(found.tenant, new WeakReference<>(found.stamp)));
  }

  static void warnIfMissing(ScopeFrom from, Call call) {
    if (!from.givesScope() || !call.scope.isEmpty()) {
      return;
    }
    String value =
        switch (from.source()) {
          case MDC -> "MDC value for " + from.key();
          case TOOL_CONTEXT -> "tool-context value for " + from.key();
          case PRINCIPAL, NONE, UNSET -> "principal";
        };
    Log.warnOnce(
        "A call to "
            + call.tool.name()
            + " has no "
            + value
            + ", which holdfire.scope-from asks for. All such calls share the default scope.");
  }

  /** A principal may be loaded on demand, by code that hands work to other threads itself. */
  private static @Nullable Found read(Strand here) {
    if (here.isReadingTenant) {
      return null;
    }
    here.isReadingTenant = true;
    try {
      for (WeakReference<TenantSource> known : SOURCES) {
        TenantSource source = known.get();
        String tenant = source == null ? null : source.tenant();
        if (source != null && tenant != null && !tenant.isBlank()) {
          return new Found(tenant, source.stamp());
        }
      }
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("The tenant for holdfire.scope-from could not be read", fault);
    } finally {
      here.isReadingTenant = false;
    }
    return null;
  }
}
