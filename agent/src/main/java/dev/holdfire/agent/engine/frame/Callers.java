package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the caller from a thread's principal or MDC. Whenever frames are captured, the caller is
 * put into one, so it reaches other threads as a scope that the application opened would.
 */
public final class Callers {
  private static volatile List<WeakReference<CallerSource>> sources = List.of();
  private static volatile boolean hasSources;

  private record Found(ScopeFrom from, @Nullable String name, @Nullable Object stamp) {}

  private Callers() {}

  /** The source is held weakly, so that its library can be unloaded. */
  public static synchronized void readFrom(CallerSource source) {
    List<WeakReference<CallerSource>> alive = new ArrayList<>(sources);
    alive.removeIf(known -> known.refersTo(null));
    alive.add(new WeakReference<>(source));
    sources = alive;
    hasSources = true;
  }

  /**
   * A frame for work whose user no thread names, as in a reactive pipeline.
   *
   * @param name is asked whenever the user is needed, and gives null while that is not known
   */
  public static Frame signedIn(@Nullable Frame parent, Supplier<@Nullable String> name) {
    return ScopeFrame.handingDown(
        parent,
        Frame.callerOf(parent).with(ScopeFrom.PRINCIPAL, new Caller.Reading(name, null, null)));
  }

  /** What the sources have on this thread. */
  public static List<Carried> carry() {
    List<Carried> carried = new ArrayList<>(1);
    for (WeakReference<CallerSource> known : sources) {
      CallerSource source = known.get();
      Object value = source == null ? null : source.current();
      if (source != null && value != null) {
        carried.add(new Carried(source, value));
      }
    }
    return carried;
  }

  static boolean hasSources() {
    return hasSources;
  }

  /** The thread's frame, under the thread's caller unless the application has opened a scope. */
  static @Nullable Frame around(@Nullable Frame frame, ThreadState here, boolean isForCall) {
    Caller inherited = Frame.callerOf(frame);
    if (inherited.hasOpenedScope()) {
      return frame;
    }
    List<Found> findings = read(here, isForCall);
    if (findings == null) {
      return frame;
    }
    Caller caller = inherited;
    for (Found found : findings) {
      Caller.Reading known = inherited.readingFrom(found.from);
      String name = found.name;
      if (name == null || (known != null && known.takesForLeftover(name, found.stamp))) {
        name = here.startedFor().nameFrom(found.from);
      }
      if (name != null && !name.equals(inherited.nameFrom(found.from))) {
        caller = caller.with(found.from, Caller.Reading.of(name));
      }
    }
    return caller == inherited ? frame : ScopeFrame.handingDown(frame, caller);
  }

  /** A captured frame, whose caller is to win over one that this thread names already. */
  static Frame takenOver(Frame captured, ThreadState here) {
    List<Found> findings = read(here, false);
    if (findings == null) {
      return captured;
    }
    Caller caller = captured.caller();
    for (Found found : findings) {
      Caller.Reading known = caller.readingFrom(found.from);
      if (known != null && found.name != null && !found.name.equals(known.name().get())) {
        caller =
            caller.with(
                found.from,
                new Caller.Reading(known.name(), found.name, new WeakReference<>(found.stamp)));
      }
    }
    return caller == captured.caller() ? captured : ScopeFrame.handingDown(captured, caller);
  }

  /**
   * What the sources say. For each value of {@code scope-from}, the first to name anybody wins. It
   * is null on a thread that works for nobody, where each signal of a pipeline may come by.
   */
  private static @Nullable List<Found> read(ThreadState here, boolean isForCall) {
    // A principal may be loaded on demand, by code that hands work to other threads itself.
    if (!here.beginReadingCaller()) {
      return null;
    }
    List<Found> findings = here.startedFor() == Caller.NOBODY ? null : new ArrayList<>(1);
    try {
      List<WeakReference<CallerSource>> known = sources;
      for (int i = 0; i < known.size(); i++) {
        CallerSource source = known.get(i).get();
        if (source != null) {
          findings = withFinding(findings, source, isForCall);
        }
      }
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("The signed-in user or the tenant could not be read", fault);
    } finally {
      here.endReadingCaller();
    }
    return findings;
  }

  private static @Nullable List<Found> withFinding(
      @Nullable List<Found> earlier, CallerSource source, boolean isForCall) {
    if (earlier != null) {
      for (int i = earlier.size() - 1; i >= 0; i--) {
        if (earlier.get(i).from.equals(source.answers())) {
          if (earlier.get(i).name != null) {
            return earlier;
          }
          earlier.remove(i);
        }
      }
    }
    String name = source.name(isForCall);
    boolean isNobody = name == null || name.isBlank();
    if (isNobody && earlier == null) {
      return null;
    }
    List<Found> findings = earlier != null ? earlier : new ArrayList<>(1);
    findings.add(
        isNobody
            ? new Found(source.answers(), null, null)
            : new Found(source.answers(), name, source.stamp()));
    return findings;
  }
}
