package dev.holdfire.agent.telemetry.joined;

import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.telemetry.signal.Logging;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The copies of SLF4J that applications have begun to use. It keeps none of them alive. */
public final class Slf4jCopies {
  public static final String FACTORY = "org.slf4j.LoggerFactory";
  private static final String SPRING_BOOT = "org/springframework/boot/SpringApplication.class";

  private static final ClassValue<AtomicReference<@Nullable Copy>> KEPT =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Copy> computeValue(Class<?> factory) {
          return new AtomicReference<>();
        }
      };

  private static final List<WeakReference<Copy>> ALL = new CopyOnWriteArrayList<>();
  private static volatile boolean isSetUp;

  /** One copy, with its class loader. */
  public record Copy(Logging logging, @Nullable ClassLoader loader, boolean hasSpringBoot) {
    /** Until Spring Boot has set logging up, a line would go to a console in a default format. */
    public boolean awaitsSetUp() {
      return hasSpringBoot && !isSetUp;
    }
  }

  private Slf4jCopies() {}

  public static void inUse(Class<?> factory) {
    ClassLoader loader = factory.getClassLoader();
    if (KEPT.get(factory).get() != null) {
      return;
    }
    try {
      Copy copy =
          new Copy(
              (Logging) Adapters.create(Slf4jLogging.class, factory),
              loader,
              loader != null && loader.getResource(SPRING_BOOT) != null);
      if (KEPT.get(factory).compareAndSet(null, copy)) {
        ALL.removeIf(known -> known.refersTo(null));
        ALL.add(new WeakReference<>(copy));
      }
    } catch (ReflectiveOperationException | LinkageError unfit) {
      Log.warnOnce("Holdfire cannot log through this version of SLF4J: " + unfit);
    }
  }

  /** For a copy that was loaded before the agent, whose own copy is for its libraries alone. */
  static void runningAlready(Class<?> factory) {
    if (factory.getClassLoader() != Slf4jCopies.class.getClassLoader()) {
      setUp();
      inUse(factory);
    }
  }

  /** Spring Boot has applied the application's logging configuration. */
  public static void setUp() {
    isSetUp = true;
  }

  /** That of the application with this class loader, else the first. */
  public static @Nullable Copy nearestTo(@Nullable ClassLoader application) {
    Copy nearest = null;
    int least = Integer.MAX_VALUE;
    for (WeakReference<Copy> reference : ALL) {
      Copy copy = reference.get();
      int steps = copy == null ? -1 : Loaders.steps(application, copy.loader);
      if (steps >= 0 && steps < least) {
        nearest = copy;
        least = steps;
      } else if (nearest == null) {
        nearest = copy;
      }
    }
    return nearest;
  }
}
