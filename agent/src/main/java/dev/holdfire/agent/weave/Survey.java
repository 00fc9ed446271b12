package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.find.AnnotationStandIns;
import dev.holdfire.agent.weave.find.Candidates;
import dev.holdfire.agent.weave.find.FoundTool;
import dev.holdfire.agent.weave.find.LoaderIndex;
import dev.holdfire.agent.weave.find.Outline;
import dev.holdfire.agent.weave.find.ToolFinder;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.rewrite.HookWeaver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.jspecify.annotations.Nullable;

/**
 * What the weaver would make of some class files, by the weaver's own code. It defines and runs
 * none of them.
 */
public final class Survey {
  private final Settings settings;
  private final ClassLoader classFiles;
  private final ClassFileLocator locator;
  private final HookWeaver hooks;

  /** The loader is asked only for resources. */
  public Survey(Settings settings, ClassLoader classFiles, List<Integration> integrations) {
    this.hooks = new HookWeaver(integrations, settings.switchedOff());
    this.settings = settings;
    this.classFiles = classFiles;
    this.locator =
        new ClassFileLocator.Compound(
            LoaderIndex.of(classFiles).locator(classFiles), AnnotationStandIns.locator());
  }

  /**
   * The binary name of the class in a file.
   *
   * @throws RuntimeException if the bytes are no class file
   */
  public static String nameOf(byte[] bytes) {
    return new Outline(bytes).name.replace('/', '.');
  }

  public List<FoundTool> tools(byte[] bytes) {
    Outline outline = new Outline(bytes);
    return new Candidates(classFiles, settings.tools()).includeDefined(outline, bytes)
        ? ToolFinder.of(settings, outline.name.replace('/', '.'), bytes, locator).listed()
        : List.of();
  }

  /** Why the library is not protected, if a setting says so. */
  public @Nullable String switchedOff(Integration integration) {
    IntegrationName name = integration.name();
    return settings.switchedOff().contains(name) ? name.offReason() : null;
  }

  /**
   * Tries the hooks on a class. Needs the link class.
   *
   * @return for each library that hooks this version of the class, why it is not protected, if so
   */
  public Map<String, Optional<String>> fit(byte[] bytes) {
    Map<String, Optional<String>> obstacles = new HashMap<>();
    HookWeaver.Listener listener =
        new HookWeaver.Listener() {
          @Override
          public void hooked(String library, String type, String method) {
            obstacles.putIfAbsent(library, Optional.empty());
          }

          @Override
          public void notProtected(String library, String obstacle) {
            obstacles.put(library, Optional.of(obstacle));
          }
        };
    try {
      hooks.weave(classFiles, nameOf(bytes).replace('.', '/'), bytes, listener);
    } catch (RuntimeException unfit) {
      obstacles.replaceAll((library, none) -> Optional.of("it cannot be woven (" + unfit + ")"));
    }
    return obstacles;
  }
}
