package dev.locktrial.trial.cli;

import dev.locktrial.trial.report.FolderException;
import dev.locktrial.trial.report.ResultsFolder;
import dev.locktrial.trial.report.result.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    footer = "  locktrial check locktrial-results",
    description = "Judge a saved run again, and rebuild its report.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Check implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "A folder that 'compare' wrote.")
  Path directory;

  @Override
  public Integer call() throws FolderException, IOException {
    ResultsFolder folder = new ResultsFolder(directory);
    Results results = folder.judgeAgain();
    folder.save(results);
    return Locktrial.present(spec, results, folder);
  }
}
