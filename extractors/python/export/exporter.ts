import type { Exporter } from '../../seam/exporter.js';
import type { PythonSettings } from '../settings/schema.js';
import { describeGrading, GRADE_COMMAND, settingsOf } from './grading-spec.js';
import { buildContext } from './image.js';
import { installNeedsSource } from './install.js';
import { preparingSeconds, servicesNote } from './services.js';

export const exporter: Exporter<PythonSettings> = {
  installNeedsSource,
  async describeImage(request) {
    const settings = settingsOf(request.task, request.repository.environment);
    return {
      context: await buildContext(request),
      gradingSpec: describeGrading(request),
      gradeCommand: GRADE_COMMAND,
      setupSeconds: preparingSeconds(settings),
      note: servicesNote(settings),
    };
  },
};
