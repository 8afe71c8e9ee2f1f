-- CreateEnum
CREATE TYPE "ExperimentState" AS ENUM ('RUNNING', 'LOCKED');

-- CreateEnum
CREATE TYPE "CheckRole" AS ENUM ('SUSCEPTIBLE', 'RESISTANT', 'STANDARD');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('ADVANCE', 'DROP');

-- CreateEnum
CREATE TYPE "InoculationMethod" AS ENUM ('DROPLET', 'SPRAY');

-- CreateEnum
CREATE TYPE "LeafSide" AS ENUM ('UPPER', 'UNDER');

-- CreateEnum
CREATE TYPE "ImageState" AS ENUM ('QUEUED', 'GRADED', 'FAILED');

-- CreateEnum
CREATE TYPE "ScaleSource" AS ENUM ('ruler', 'label', 'scanner');

-- CreateEnum
CREATE TYPE "GradeSource" AS ENUM ('MODEL', 'PERSON');

-- CreateTable
CREATE TABLE "Cultivar" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "synonyms" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Cultivar_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Isolate" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "synonyms" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "mock" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Isolate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Protocol" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "definition" JSONB NOT NULL,

    CONSTRAINT "Protocol_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Model" (
    "sha256" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "manifest" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Model_pkey" PRIMARY KEY ("sha256")
);

-- CreateTable
CREATE TABLE "Experiment" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT,
    "protocolId" INTEGER NOT NULL,
    "modelSha256" TEXT NOT NULL,
    "owner" TEXT,
    "plannedDays" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "state" "ExperimentState" NOT NULL DEFAULT 'RUNNING',
    "generated" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deletedAt" TIMESTAMPTZ,

    CONSTRAINT "Experiment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Entry" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "cultivarId" INTEGER NOT NULL,
    "role" "CheckRole",
    "decision" "Decision",
    "note" TEXT,

    CONSTRAINT "Entry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Inoculation" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "isolateId" INTEGER,
    "date" DATE,
    "method" "InoculationMethod",
    "sporesPerMl" DOUBLE PRECISION,
    "volumeMicrolitres" DOUBLE PRECISION,
    "side" "LeafSide",
    "controlsOverride" TEXT,

    CONSTRAINT "Inoculation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Replicate" (
    "id" SERIAL NOT NULL,
    "inoculationId" INTEGER NOT NULL,
    "cultivarId" INTEGER NOT NULL,
    "block" TEXT NOT NULL,
    "labelCode" TEXT,
    "leavesExpected" INTEGER,

    CONSTRAINT "Replicate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Image" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "takenBy" TEXT,
    "takenAt" TIMESTAMP(3),
    "dpi" INTEGER,
    "side" "LeafSide",
    "width" INTEGER,
    "height" INTEGER,
    "pixelsPerMm" DOUBLE PRECISION,
    "scaleSource" "ScaleSource",
    "state" "ImageState" NOT NULL DEFAULT 'QUEUED',
    "message" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ,

    CONSTRAINT "Image_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Job" (
    "imageId" INTEGER NOT NULL,
    "claim" INTEGER NOT NULL DEFAULT 0,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "freeAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Job_pkey" PRIMARY KEY ("imageId")
);

-- CreateTable
CREATE TABLE "Leaf" (
    "id" SERIAL NOT NULL,
    "replicateId" INTEGER NOT NULL,

    CONSTRAINT "Leaf_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Observation" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "leafId" INTEGER NOT NULL,
    "imageId" INTEGER,
    "position" INTEGER,
    "dpi" INTEGER,
    "exclusion" TEXT,
    "currentGradeId" INTEGER,

    CONSTRAINT "Observation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grade" (
    "id" SERIAL NOT NULL,
    "observationId" INTEGER NOT NULL,
    "source" "GradeSource" NOT NULL,
    "modelSha256" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "severityPercent" DOUBLE PRECISION NOT NULL,
    "grade" INTEGER NOT NULL,
    "box" JSONB,
    "leafPixels" INTEGER,
    "lesionPixels" INTEGER,
    "pixelsByDisease" JSONB,
    "lesions" JSONB,
    "uncertainty" DOUBLE PRECISION,
    "diagnosis" TEXT,
    "confidence" DOUBLE PRECISION,
    "flags" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Grade_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Mask" (
    "gradeId" INTEGER NOT NULL,
    "window" JSONB NOT NULL,
    "width" INTEGER NOT NULL,
    "height" INTEGER NOT NULL,
    "cells" BYTEA NOT NULL,

    CONSTRAINT "Mask_pkey" PRIMARY KEY ("gradeId")
);

-- CreateTable
CREATE TABLE "_ImageToReplicate" (
    "A" INTEGER NOT NULL,
    "B" INTEGER NOT NULL,

    CONSTRAINT "_ImageToReplicate_AB_pkey" PRIMARY KEY ("A","B")
);

-- CreateIndex
CREATE UNIQUE INDEX "Cultivar_key_key" ON "Cultivar"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Isolate_key_key" ON "Isolate"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Protocol_name_version_key" ON "Protocol"("name", "version");

-- CreateIndex
CREATE UNIQUE INDEX "Experiment_key_key" ON "Experiment"("key");

-- CreateIndex
CREATE INDEX "Entry_cultivarId_idx" ON "Entry"("cultivarId");

-- CreateIndex
CREATE UNIQUE INDEX "Entry_experimentId_cultivarId_key" ON "Entry"("experimentId", "cultivarId");

-- CreateIndex
CREATE INDEX "Inoculation_experimentId_idx" ON "Inoculation"("experimentId");

-- CreateIndex
CREATE UNIQUE INDEX "Replicate_labelCode_key" ON "Replicate"("labelCode");

-- CreateIndex
CREATE INDEX "Replicate_cultivarId_idx" ON "Replicate"("cultivarId");

-- CreateIndex
CREATE UNIQUE INDEX "Replicate_inoculationId_cultivarId_block_key" ON "Replicate"("inoculationId", "cultivarId", "block");

-- CreateIndex
CREATE INDEX "Image_experimentId_sha256_idx" ON "Image"("experimentId", "sha256");

-- CreateIndex
CREATE INDEX "Image_experimentId_state_idx" ON "Image"("experimentId", "state");

-- CreateIndex
CREATE INDEX "Leaf_replicateId_idx" ON "Leaf"("replicateId");

-- CreateIndex
CREATE UNIQUE INDEX "Observation_currentGradeId_key" ON "Observation"("currentGradeId");

-- CreateIndex
CREATE INDEX "Observation_experimentId_id_idx" ON "Observation"("experimentId", "id");

-- CreateIndex
CREATE INDEX "Observation_leafId_idx" ON "Observation"("leafId");

-- CreateIndex
CREATE UNIQUE INDEX "Observation_imageId_position_key" ON "Observation"("imageId", "position");

-- CreateIndex
CREATE INDEX "Grade_observationId_idx" ON "Grade"("observationId");

-- CreateIndex
CREATE INDEX "_ImageToReplicate_B_index" ON "_ImageToReplicate"("B");

-- AddForeignKey
ALTER TABLE "Experiment" ADD CONSTRAINT "Experiment_protocolId_fkey" FOREIGN KEY ("protocolId") REFERENCES "Protocol"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Experiment" ADD CONSTRAINT "Experiment_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_cultivarId_fkey" FOREIGN KEY ("cultivarId") REFERENCES "Cultivar"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Inoculation" ADD CONSTRAINT "Inoculation_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Inoculation" ADD CONSTRAINT "Inoculation_isolateId_fkey" FOREIGN KEY ("isolateId") REFERENCES "Isolate"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replicate" ADD CONSTRAINT "Replicate_inoculationId_fkey" FOREIGN KEY ("inoculationId") REFERENCES "Inoculation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replicate" ADD CONSTRAINT "Replicate_cultivarId_fkey" FOREIGN KEY ("cultivarId") REFERENCES "Cultivar"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Job" ADD CONSTRAINT "Job_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Leaf" ADD CONSTRAINT "Leaf_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_leafId_fkey" FOREIGN KEY ("leafId") REFERENCES "Leaf"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_imageId_fkey" FOREIGN KEY ("imageId") REFERENCES "Image"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_currentGradeId_fkey" FOREIGN KEY ("currentGradeId") REFERENCES "Grade"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grade" ADD CONSTRAINT "Grade_observationId_fkey" FOREIGN KEY ("observationId") REFERENCES "Observation"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grade" ADD CONSTRAINT "Grade_modelSha256_fkey" FOREIGN KEY ("modelSha256") REFERENCES "Model"("sha256") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Mask" ADD CONSTRAINT "Mask_gradeId_fkey" FOREIGN KEY ("gradeId") REFERENCES "Grade"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "_ImageToReplicate" ADD CONSTRAINT "_ImageToReplicate_A_fkey" FOREIGN KEY ("A") REFERENCES "Image"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "_ImageToReplicate" ADD CONSTRAINT "_ImageToReplicate_B_fkey" FOREIGN KEY ("B") REFERENCES "Replicate"("id") ON DELETE CASCADE ON UPDATE CASCADE;
