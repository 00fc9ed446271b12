package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.guard.Guard;
import dev.holdfire.agent.engine.model.Sight;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.CommonLibraries;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.rewrite.HookWeaver;
import dev.holdfire.agent.weave.rewrite.ImplementationWeaver;
import dev.holdfire.agent.weave.rewrite.ToolWeaver;
import dev.holdfire.agent.weave.site.AdviceLoader;
import dev.holdfire.agent.weave.site.Mocks;
import dev.holdfire.agent.weave.site.Sites;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/**
 * Sees every class as it loads, and leaves all but tools and hooked library classes as they are.
 */
public final class Weaver implements ClassFileTransformer {
  private static final ClassLoader AGENT = Weaver.class.getClassLoader();
  private static final String OTEL_AGENT_LOADER =
      "io.opentelemetry.javaagent.bootstrap.AgentClassLoader";

  private final Instrumentation instrumentation;
  private final Report report;
  private final HookWeaver hooks;
  private final ImplementationWeaver implementations;
  private final ToolWeaver tools;
  private final Sites sites;

  private Weaver(
      Instrumentation instrumentation,
      Settings settings,
      Consumer<Tool> onLoad,
      List<Integration> libraries) {
    this.instrumentation = instrumentation;
    this.sites = new Sites(instrumentation);
    this.report = new Report(settings.debug(), libraries);
    this.hooks = new HookWeaver(libraries, settings.switchedOff());
    this.implementations = new ImplementationWeaver(libraries, settings.switchedOff());
    this.tools = new ToolWeaver(settings, onLoad);
  }

  public static Weaver install(
      Instrumentation instrumentation,
      Settings settings,
      Guard guard,
      Consumer<Tool> onLoad,
      List<Integration> libraries) {
    Weaver weaver = new Weaver(instrumentation, settings, onLoad, libraries);
    HoldfireLink.agent = new Dispatcher(guard, weaver.sites, weaver.hooks.handlers());
    // Loads what the transformer needs for the JDK's classes, before it could ask for one of them.
    weaver.transform(null, "java/lang/Object", null, null, new byte[0]);
    loadResourceReaders();
    instrumentation.addTransformer(weaver, true);
    List<Class<?>> hooked = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (weaver.hooks.covers(type.getName().replace('.', '/'))) {
        hooked.add(type);
      }
    }
    LoadedClasses.retransform(instrumentation, hooked)
        .forEach(type -> weaver.report.couldNotChange(type.getName()));
    weaver.weaveLoadedImplementations();
    return weaver;
  }

  private void weaveLoadedImplementations() {
    Set<Class<?>> found = new LinkedHashSet<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (!type.isInterface()
          && mayImplement(type.getClassLoader(), type.getName())
          && implementations.covers(type)) {
        for (Class<?> level = type;
            level != null && mayImplement(level.getClassLoader(), level.getName());
            level = level.getSuperclass()) {
          found.add(level);
        }
      }
    }
    LoadedClasses.retransform(instrumentation, List.copyOf(found)).forEach(implementations::missed);
  }

  /**
   * The transformer reads class files through URLs. If it were first to load the classes behind
   * those, another agent's transformer would need them meanwhile, and they would fail for good.
   */
  private static void loadResourceReaders() {
    ClassFileLocator files = ClassFileLocator.ForClassLoader.ofSystemLoader();
    try {
      files.locate(Object.class.getName());
      files.locate("dev.holdfire.agent.boot.HoldfireAgent");
    } catch (IOException e) {
      Log.fault("The class files of the JDK or the agent cannot be read", e);
    }
  }

  /**
   * Classes are loaded already after an attach, but also at start-up: by an agent that came first,
   * or from an ahead-of-time cache.
   */
  public void weaveLoadedTools(boolean isAttach) {
    new LoadedClasses(instrumentation, tools, sites).weaveTools(isAttach);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    String name = internalName == null ? "A class" : internalName.replace('/', '.');
    byte[] hooked = null;
    try {
      if (loader != null && !isAgent(loader)) {
        Classes.noteLoading();
      }
      if (internalName != null && hooks.covers(internalName) && !isAgent(loader)) {
        hooked = hooks.weave(loader, internalName, bytes, report);
      }
      if (loader != null
          && mayImplement(loader, name)
          && (internalName == null || !CommonLibraries.haveNoDriver(internalName))) {
        byte[] implemented = implementations.weave(loader, hooked == null ? bytes : hooked, report);
        hooked = implemented == null ? hooked : implemented;
      }
      // A rule may name a method of a hooked class. The guard then goes around the hook.
      byte[] guarded =
          loader != null
                  && mayHaveTools(loader, name)
                  && (internalName == null || !tools.passesOver(loader, internalName))
              ? tools.weave(loader, hooked == null ? bytes : hooked, redefined != null)
              : null;
      return guarded == null ? hooked : guarded;
    } catch (Throwable fault) {
      Log.warnOnce(name + " is not protected: it could not be woven (" + fault + ").");
      if (hooked == null && internalName != null && hooks.covers(internalName)) {
        report.couldNotChange(name);
      }
      return hooked;
    }
  }

  static boolean mayHaveTools(ClassLoader loader, String name) {
    // JDK 17 defines each reflective accessor in a loader of its own.
    return !Classes.isJdk(loader)
        && !name.startsWith("jdk.internal.")
        && !Mocks.isGeneratedSubclass(name)
        && !isAgent(loader);
  }

  /** A dynamic proxy of the JDK's interfaces may be defined in the JDK's own loader. */
  private static boolean mayImplement(@Nullable ClassLoader loader, String name) {
    return loader != null
        && (mayHaveTools(loader, name) || (Classes.isJdk(loader) && name.contains(".$Proxy")));
  }

  private static boolean isAgent(@Nullable ClassLoader loader) {
    return loader == AGENT
        || loader instanceof AdviceLoader
        || (loader != null && loader.getClass().getName().equals(OTEL_AGENT_LOADER));
  }

  private record Report(boolean isDebug, List<Integration> integrations)
      implements HookWeaver.Listener {
    @Override
    public void hooked(String library, String type, String method) {
      if (isDebug) {
        Log.info("Hooked " + library + " at " + type + "#" + method);
      }
    }

    @Override
    public void notProtected(String library, String obstacle) {
      Log.warnOnce(
          "%s is not protected: %s. The ledger still guards tools that it calls."
              .formatted(library, obstacle));
      leftOut(integration -> integration.library().equals(library));
    }

    void couldNotChange(String type) {
      leftOut(integration -> integration.hooks().stream().anyMatch(at -> at.type().equals(type)));
    }

    private void leftOut(Predicate<Integration> affected) {
      for (Integration integration : integrations) {
        if (integration.name().isNeededForEvidence() && affected.test(integration)) {
          Sight.lose();
        }
      }
    }
  }
}
