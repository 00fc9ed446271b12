package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.weave.find.AnnotationStandIns;
import dev.holdfire.agent.weave.find.Candidates;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.find.FoundTool;
import dev.holdfire.agent.weave.find.LoaderIndex;
import dev.holdfire.agent.weave.find.Outline;
import dev.holdfire.agent.weave.find.ToolFinder;
import dev.holdfire.agent.weave.hook.Integration;
import dev.holdfire.agent.weave.rewrite.HookWeaver;
import java.util.List;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;

/**
 * What the weaver would make of some class files, by the weaver's own code. It defines and runs
 * none of them.
 */
public final class Survey {
  private final Settings settings;
  private final ClassLoader classFiles;
  private final ClassFileLocator locator;

  /** How an integration stands to one class that it names. */
  public enum Fit {
    HOOKED,
    MISFIT,
    NOT_ITS_VERSION
  }

  /** The loader is asked only for resources. */
  public Survey(Settings settings, ClassLoader classFiles) {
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

  /** Needs the link class. */
  public Fit fit(Integration integration, byte[] bytes) {
    String name = nameOf(bytes);
    try {
      TypeDescription type = ClassFiles.pool(name, bytes, locator).describe(name).resolve();
      if (!integration.appliesTo(type)) {
        return Fit.NOT_ITS_VERSION;
      }
      HookWeaver hooks = new HookWeaver(List.of(integration));
      return hooks.weave(classFiles, name.replace('.', '/'), bytes) == null
          ? Fit.MISFIT
          : Fit.HOOKED;
    } catch (RuntimeException unfit) {
      return Fit.MISFIT;
    }
  }
}
