import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import palama.AlignOptions;
import palama.Alignment;
import palama.Entry;
import palama.Evaluation;
import palama.ExportOptions;
import palama.Lexicon;
import palama.Match;
import palama.Options;
import palama.RunOptions;
import palama.SentencePair;
import palama.Side;
import palama.Space;
import palama.Text;
import palama.Transform;
import palama.Translator;

/** Answers the cases on standard input through the jar; cases.sh describes them. */
public final class Cases {
    private static final RunOptions RUN = RunOptions.DEFAULT;

    private List<Space> spaces;
    private Lexicon dictionary;
    private Alignment model;

    public static void main(String[] arguments) throws IOException {
        Cases cases = new Cases();
        for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
            cases.make(line.split("\t"));
        }
    }

    private void make(String[] field) throws IOException {
        Path first = Path.of(field[1]);
        switch (field[0]) {
        case "open":
            spaces = List.of(Space.open(first), Space.open(Path.of(field[2])));
            dictionary = Lexicon.open(Path.of(field[3]));
            break;
        case "align":
            AlignOptions options = new AlignOptions().method(field[1]).seed(Long.parseLong(field[2]));
            options.effort(field[3]).steps(field[4], field[5]);
            options.dictionary(dictionary).selfLearning(false).keepFailed(true);
            model = Alignment.learn(spaces.get(0), spaces.get(1), options, RUN);
            System.out.println(model.report());
            break;
        case "process":
            Transform.fit(spaces.get(0), field[1]).save(Path.of(field[2]), RUN);
            break;
        case "clean":
            Text.clean(List.of(first), Path.of(field[2]), new Options().set("script", "latin"), RUN);
            break;
        case "train":
            Options small = new Options().set("dimension", 16).set("min_count", 1);
            Text.train(List.of(first), small, RUN.withThreads(1)).save(Path.of(field[2]));
            break;
        case "learn":
            Options text = new Options()
                                   .set("source_sentences", lines(field[1]))
                                   .set("target_sentences", lines(field[2]));
            model = Alignment.learn(text, RUN.withThreads(1));
            System.out.println(model.rating().name().toLowerCase(Locale.ROOT));
            break;
        case "revise":
            model = model.revise(Lexicon.open(first), new Options(), RUN);
            break;
        case "lexicon":
            model.lexicon(new Options().set("top", field[1]), RUN).save(Path.of(field[2]));
            break;
        case "export":
            model.export(Path.of(field[2]), new ExportOptions().set("best", field[1]), RUN);
            break;
        case "pages":
            model.writeReport(first, new Options(), RUN);
            model.writeReview(Path.of(field[2]), new Options().set("questions", 20), RUN);
            break;
        default:
            ask(field);
        }
    }

    private void ask(String[] field) throws IOException {
        Side side = field[1].equals("target") ? Side.TARGET : Side.SOURCE;
        Options helped = new Options().set("model", model);
        switch (field[0]) {
        case "translate":
            Translator translator = model.translator(side).withRetrieval(field[2]);
            print(field[4], translator.translate(field[4], Integer.parseInt(field[3])));
            break;
        case "neighbors":
            print(field[3], spaces.get(side.ordinal()).neighbors(field[3], Integer.parseInt(field[2])));
            break;
        case "evaluate":
            Evaluation got = model.translator(side).withRetrieval(field[2]).evaluate(dictionary);
            System.out.printf(Locale.ROOT, "%.6f\t%.6f\t%.6f\t%.6f\t%.6f%n", got.precisionAt1(),
                              got.precisionAt5(), got.precisionAt10(), got.meanReciprocalRank(),
                              got.coverage());
            break;
        case "origin":
            System.out.println(model.translate(field[1], 1).get(0).origin().name().toLowerCase(Locale.ROOT));
            break;
        case "through":
            print(field[2],
                  model.translateThrough(Alignment.open(Path.of(field[1])), List.of(field[2]), 2, RUN)
                          .get(0));
            break;
        case "entry":
            Entry entry = model.entries(List.of(field[1]), new Options(), RUN).get(0).orElseThrow();
            Entry.Translation best = entry.translations().get(0);
            System.out.println(String.join("\t", entry.headword(), entry.forms().get(0).word(),
                                           best.headword(), best.pos().orElse(""),
                                           best.example().flatMap(Entry.Example::source).orElseThrow()));
            break;
        case "mine":
            for (SentencePair pair : Text.mine(lines(field[1]), lines(field[2]), helped, RUN)) {
                System.out.printf(Locale.ROOT, "%.4f\t%d\t%d%n", pair.score(), pair.source() + 1,
                                  pair.target() + 1);
            }
            break;
        default:
            for (int[][] links : Text.alignWords(lines(field[1]), lines(field[2]), helped, RUN)) {
                List.of(links).forEach(link -> System.out.print(link[0] + "-" + link[1] + " "));
                System.out.println();
            }
        }
    }

    private static List<String> lines(String path) throws IOException {
        return Files.readAllLines(Path.of(path));
    }

    private static void print(String word, List<Match> matches) {
        matches.forEach(
                match -> System.out.printf(Locale.ROOT, "%s\t%s\t%.4f%n", word, match.word(), match.score()));
    }
}
