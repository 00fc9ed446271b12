package dev.holdfire.agent.integration.reactive;

import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which of a library's operators need {@link Following}. One that is not known does. */
public final class Sources extends ClassValue<Sources.Kind> {
  private final KnownClasses knownDirect;
  private final String ownPackage;
  private final Pattern direct;
  private final Pattern shared;

  enum Kind {
    /** It signals only while its one source does, or while it is being subscribed to. */
    DIRECT,
    SHARED,
    OTHER
  }

  /** The patterns match the simple names of classes under the package. */
  public Sources(Class<?> advice, String ownPackage, String direct, String shared) {
    this.knownDirect = new KnownClasses(advice);
    this.ownPackage = ownPackage;
    this.direct = Pattern.compile(direct);
    this.shared = Pattern.compile(shared);
  }

  /** Null if the subscriber needs no relay. */
  public @Nullable SubscriptionBoundary follow(Object source, Object subscriber) {
    if (knownDirect.hasClassOf(source) || !Following.mayBeNeeded()) {
      return null;
    }
    return switch (get(source.getClass())) {
      case DIRECT -> {
        knownDirect.addClassOf(source);
        yield null;
      }
      case SHARED -> Following.ofSharedSource(subscriber);
      case OTHER -> Following.ofSource(subscriber);
    };
  }

  @Override
  protected Kind computeValue(Class<?> type) {
    String name = type.getName();
    if (name.startsWith(Sources.class.getPackageName())) {
      // Holdfire's own values restore their subscribers' frames.
      return Kind.DIRECT;
    }
    String simpleName = name.substring(name.lastIndexOf('.') + 1);
    if (!name.startsWith(ownPackage)) {
      return Kind.OTHER;
    }
    return direct.matcher(simpleName).matches()
        ? Kind.DIRECT
        : shared.matcher(simpleName).matches() ? Kind.SHARED : Kind.OTHER;
  }
}
