-- AlterTable
ALTER TABLE "Job" ADD COLUMN     "lane" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "turn" BIGINT NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "Storage" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "digest" TEXT NOT NULL,
    "bucket" TEXT,

    CONSTRAINT "Storage_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Job_turn_imageId_idx" ON "Job"("turn", "imageId");

-- CreateIndex
CREATE INDEX "Job_lane_turn_idx" ON "Job"("lane", "turn");
